// The conversations that a standby keeps, each of which can be taken over there.
import { type ReactNode, useState } from 'react'
import type { StandbyCopy } from '../../shared/protocol/moves'
import { countOf } from '../base/text'
import { showWarning } from '../base/toast-store'
import { askHost } from '../host/connection'
import { isReachable, whyUnavailable } from '../host/per-host'
import { describePane } from '../host/selectors'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { fullTime } from '../ui/times'
import { useAnswer } from '../ui/use-answer'
import { useRequest } from '../ui/use-request'
import { CloneField, hostLabel } from './host-choice'

function KeptCopy({ host, copy }: { host: string; copy: StandbyCopy }): ReactNode {
  const { id: paneId, agent, title, machine, turns, at, args } = copy
  const label = useHost((state) => describePane(state, agent, title))
  const [cwd, setCwd] = useState('')
  const { isBusy, run, problem } = useRequest()
  const takeOver = async (): Promise<void> => {
    const { warnings } = await askHost('standby.resume', { host, paneId, cwd: cwd || undefined })
    if (warnings.length > 0) showWarning(warnings.join(' '))
  }
  return (
    <li className="inset stack" aria-label={label}>
      <div className="line">
        <div className="grow">
          <p className="clip">{label}</p>
          <p className="aside">
            From {machine} · {countOf(turns, 'turn')} · {fullTime(new Date(at).toISOString())}
          </p>
          {args.length > 0 && <code className="as-typed">{args.join(' ')}</code>}
        </div>
        <Button disabled={isBusy} onClick={() => run(takeOver)}>
          {isBusy ? 'Resuming…' : 'Take over'}
        </Button>
      </div>
      {problem}
      {(problem || cwd) && <CloneField folder={cwd} onChange={setCwd} />}
    </li>
  )
}

export function KeptCopies({ host }: { host: string }): ReactNode {
  const canAsk = useHost(
    (state) => isReachable(state, host) && !whyUnavailable(state, host, 'moves.v1'),
  )
  const panes = useHost((state) => state.panes)
  const { value: copies = [], failure } = useAnswer('standby.list', canAsk ? { host } : null)
  // A pane that is open is moved, with its latest turn, and not taken over.
  const lost = copies.filter(({ id }) => !panes[id])
  const heading = `Kept on ${hostLabel(host)}`
  if (lost.length === 0 && !failure) return null
  return (
    <section className="stack" aria-label={heading}>
      <strong>{heading}</strong>
      {failure && <p className="prose tone-error">{failure}</p>}
      <ul className="stack">
        {lost.map((copy) => (
          <KeptCopy key={copy.id} host={host} copy={copy} />
        ))}
      </ul>
    </section>
  )
}
