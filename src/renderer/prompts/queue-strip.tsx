import './prompts.css'
import { ListEnd, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { failureKind } from '../../shared/protocol/needs'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { keysOf } from '../host/keys'
import { useHost } from '../host/store'
import { showPane } from '../panes/create-pane'
import { Hint, IconButton } from '../ui/button'
import { isCovering, useCover } from '../ui/cover'
import { clockTime } from '../ui/times'
import { setComposing, useView } from '../ui/view-store'
import { ContinueButtons, LimitWords } from './continue-buttons'
import { editDraftKey, promptDraftKey, useDrafts } from './drafts'
import { HoldButtons } from './hold-buttons'

type Queue = NonNullable<Pane['queue']>

function QueueWords({ queue: { prompts, hold } }: { queue: Queue }): ReactNode {
  const next = prompts.find(({ notBefore }) => notBefore === null) ?? prompts[0]
  const shown = prompts.find(({ state }) => state !== 'queued') ?? next
  if (!shown) return null
  const lead = { queued: 'Queued', sending: 'Sending', 'in-doubt': 'In doubt' }[shown.state]
  const why = hold?.reason === 'time' && shown.notBefore ? null : hold?.message
  return (
    <>
      <span className="queue-next clip">
        {lead}
        {shown.notBefore !== null && ` for ${clockTime(shown.notBefore, Date.now())}`}: {shown.text}
      </span>
      {prompts.length > 1 && <span className="chip">+{prompts.length - 1} more</span>}
      {why && (
        <span className={hold?.needsUser ? 'queue-why clip tone-warning' : 'queue-why clip'}>
          {why}
        </span>
      )}
    </>
  )
}

function isLimited(pane: Pane): boolean {
  return failureKind(pane) === 'limited' && (pane.status === 'idle' || pane.status === 'asleep')
}

/**
 * Under an agent's terminal. Once shown it stays until the user hides it, since an agent draws its
 * whole screen again at each change of size.
 */
export function QueueStrip({ paneId }: { paneId: PaneId }): ReactNode {
  const pane = useHost(({ panes }) => {
    const one = panes[paneId]
    return one && (one.queue || isLimited(one)) ? one : undefined
  })
  const hasDraft = useDrafts((drafts) =>
    Object.values(drafts).some(
      ({ key, text }) =>
        text && (key === promptDraftKey(paneId) || key.startsWith(editDraftKey(paneId, ''))),
    ),
  )
  // While its box is open, a draft is in plain sight.
  const isCovered = useCover(isCovering)
  const isDraftHidden = useView((view) => view.composing !== paneId) && !isCovered && hasDraft
  const keys = useHost(() => keysOf('agent.queue'))
  const [isShown, setShown] = useState(false)
  const { hold, prompts = [] } = pane?.queue ?? {}
  // A prompt that goes straight to the agent has no hold, and brings no strip.
  const hasNews = Boolean(hold || isDraftHidden || (pane && isLimited(pane)))
  if (hasNews && !isShown) setShown(true)
  if (!isShown) return null

  const offersContinue = pane && isLimited(pane) && !prompts.some(({ purpose }) => purpose)
  return (
    <aside className="queue-strip" aria-label="Queue" data-area>
      <Hint text={hold?.message ?? 'Write the next prompts'} keys={keys}>
        <button
          type="button"
          className="queue-summary"
          aria-haspopup="dialog"
          onClick={() => showPane(paneId).then(() => setComposing(paneId))}
        >
          <ListEnd />
          {offersContinue && (
            <span className="clip">
              <LimitWords pane={pane} />
            </span>
          )}
          {pane?.queue && <QueueWords queue={pane.queue} />}
          {!pane && <span className="clip">{hasDraft ? 'Unsent draft' : 'Nothing queued'}</span>}
        </button>
      </Hint>
      {offersContinue ? <ContinueButtons pane={pane} /> : pane && <HoldButtons pane={pane} />}
      {!pane && !hasDraft && (
        <IconButton icon={X} label="Hide the queue" onClick={() => setShown(false)} />
      )}
    </aside>
  )
}
