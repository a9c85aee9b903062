import { StandbyStatus } from '../moves/standby-status'
import './status.css'
import { type LucideIcon, ShieldAlert, ShieldCheck, ShieldQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { MARK_WORDS, type NeedKind, needOf } from '../../shared/protocol/needs'
import type { Pane } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { folderWithHost } from '../host/per-host'
import { allPanes, focusedPaneId } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { showPane } from '../panes/create-pane'
import { StatusMark } from '../panes/status-mark'
import { LinkMark, linkWords } from '../remote/link-mark'
import { Hint } from '../ui/button'
import { openDialog, useView } from '../ui/view-store'

const TROUBLE: NeedKind[] = [
  'not-restored',
  'turns-missing',
  'failed',
  'limited',
  'cut-off',
  'held',
]

/** A pane is counted under its need. With none, it is counted if it works. */
function countedAs(pane: Pane): NeedKind | 'working' | null {
  if (pane.offline) return null
  return needOf(pane)?.kind ?? (pane.status === 'working' ? 'working' : null)
}

function panesCountedAs(state: HostState, kinds: (NeedKind | 'working')[]): Pane[] {
  return allPanes(state).filter((pane) => kinds.some((kind) => kind === countedAs(pane)))
}

interface CountProps {
  kinds: (NeedKind | 'working')[]
  /** What to say of panes that are not all of one kind. */
  mixed?: string
}

function Count({ kinds, mixed }: CountProps): ReactNode {
  const panes = useHost(useShallow((state) => panesCountedAs(state, kinds)))
  const [worst, ...others] = kinds.filter((kind) => panes.some((pane) => countedAs(pane) === kind))
  if (!worst) return null
  const isPlural = worst === 'question' && panes.length > 1
  const said = others.length > 0 ? mixed : isPlural ? 'need you' : MARK_WORDS[worst].toLowerCase()
  const words = `${panes.length} ${said}`
  const focusNext = (): void => {
    const ids = panes.map(({ id }) => id)
    const next = ids[(ids.indexOf(focusedPaneId(hostState()) ?? '') + 1) % ids.length]
    if (next) void showPane(next)
  }
  return (
    <Hint text="Go to the next one">
      <button type="button" aria-label={words} onClick={focusNext}>
        <StatusMark status={worst} />
        {words}
      </button>
    </Hint>
  )
}

function Folder(): ReactNode {
  const folder = useHost((state) => {
    const pane = state.panes[focusedPaneId(state) ?? '']
    return pane && folderWithHost(state, pane)
  })
  return <span className="grow clip">{folder}</span>
}

/** Speaks for the remote that is worst off, since the sidebar may be hidden. */
function Hosts(): ReactNode {
  const count = useHost(({ remotes }) => remotes.length)
  const remote = useHost(
    ({ remotes }) => remotes.find(({ state }) => state !== 'connected') ?? remotes[0],
  )
  if (!remote) return null
  const subject = remote.state === 'connected' && count > 1 ? countOf(count, 'host') : remote.name
  const words = `${subject}: ${linkWords(remote.state).toLowerCase()}`
  return (
    <button type="button" aria-label={words} onClick={() => openDialog({ kind: 'hosts' })}>
      <LinkMark state={remote.state} />
      {words}
    </button>
  )
}

interface Verdict {
  icon: LucideIcon
  tone?: string
  words: string
}

function verdictOf(total: number, ready: number, unchecked: number): Verdict {
  const all = countOf(total, 'pane')
  if (ready === total)
    return { icon: ShieldCheck, tone: 'tone-success', words: `Safe to reboot: ${ready} of ${all}` }
  if (ready + unchecked === total)
    return { icon: ShieldQuestion, words: `Reboot: ${unchecked} of ${all} could not be checked` }
  const words = `Not safe to reboot: ${ready} of ${all} ready`
  return { icon: ShieldAlert, tone: 'tone-warning', words }
}

function Readiness(): ReactNode {
  const total = useHost((state) => allPanes(state).length)
  const unchecked = useHost((state) => allPanes(state).filter(({ offline }) => offline).length)
  const ready = useHost(
    (state) => allPanes(state).filter((pane) => !pane.offline && pane.readiness.ready).length,
  )
  if (total === 0) return <span>No panes yet</span>
  const { icon: Icon, tone, words } = verdictOf(total, ready, unchecked)
  return (
    <button type="button" onClick={() => openDialog({ kind: 'readiness' })}>
      <Icon className={tone} />
      {words}
    </button>
  )
}

export function StatusBar(): ReactNode {
  const isAfterPrefix = useView((view) => view.isAfterPrefix)
  const isHeadless = useHost((state) => state.info.mode === 'headless')
  return (
    <footer className="status-bar" data-area>
      <Count kinds={['question']} />
      <Count kinds={TROUBLE} mixed="in trouble" />
      <Count kinds={['finished']} />
      <Count kinds={['command', 'bell']} mixed="from shells" />
      <Count kinds={['working']} />
      {isAfterPrefix && <span className="chip accent">Prefix</span>}
      <Folder />
      {isHeadless && <span title="Quitting leaves it and its panes running.">Headless host</span>}
      <Hosts />
      <Readiness />
      <StandbyStatus />
    </footer>
  )
}
