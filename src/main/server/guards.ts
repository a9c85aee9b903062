// The refusals that no single machine can make, since they depend on the caller or on other machines.
import { HostError } from '../../shared/protocol/messages'
import type { Params } from '../../shared/protocol/methods'
import type { Role } from '../../shared/protocol/roles'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { findPane } from '../machine/host/find-pane'
import type { MachineMethod } from '../machine/machine'

/** Throws to refuse the call. */
export type Guard<M extends MachineMethod> = (
  params: Params<M>,
  state: HostState,
  role: Role,
) => void

/** Machines that share a home folder share its sessions, and cannot see each other's processes. */
function refuseIfOpenElsewhere(
  { host = LOCAL_HOST, session }: Params<'history.delete'>,
  state: HostState,
): void {
  const { agent, id } = session
  const pane = Object.values(state.panes).find(
    (one) =>
      one.host !== host && one.agent === agent && one.sessionId === id && one.status !== 'asleep',
  )
  if (!pane) return
  const where = `the pane "${pane.title}" (${pane.id}) on ${pane.host}`
  throw new HostError('failed', `Session ${id} is open in ${where}. Quit it there first.`)
}

/**
 * In a shell the text would be a command, and control keys could quit the agent to reach one. An
 * agent runs a line that starts with `!` in a shell, and takes one that starts with `/` as its own command.
 */
function refuseUnlessPrompt(
  { pane, text }: Params<'pane.send'>,
  state: HostState,
  role: Role,
): void {
  if (role === 'everything') return
  const { status } = findPane(state, pane)
  const hasAgent = status !== 'shell' && status !== 'asleep'
  if (hasAgent && !/[^\P{Cc}\n\t]|^\s*[!/]/mu.test(text)) return
  throw new HostError(
    'forbidden',
    `The role "${role}" may send only plain text with no line that starts with "!" or "/", and only to a running agent.`,
  )
}

/** A device that may not have a shell may not read every repository on the machine either. */
function refuseUnlessOpen(
  { host = LOCAL_HOST, cwd }: { host?: string; cwd: string },
  { layout, panes }: HostState,
  role: Role,
): void {
  if (role === 'everything' || role === 'agent') return
  const open = [
    ...layout.workspaces,
    ...Object.values(panes),
    ...Object.values(layout.changesPanes ?? {}),
  ]
  if (open.some((place) => place.host === host && place.cwd === cwd)) return
  throw new HostError(
    'forbidden',
    `The role "${role}" may read only the folders of open panes and workspaces.`,
  )
}

const READING_A_FOLDER = [
  ...(['git.changes', 'git.diff', 'git.worktrees', 'git.content', 'git.search'] as const),
  ...([
    'review.notes',
    'review.comment',
    'review.dropComment',
    'review.markViewed',
    'review.send',
  ] as const),
]

export const GUARDS: { [M in MachineMethod]?: Guard<M> } = {
  'history.resume': refuseIfOpenElsewhere,
  'history.delete': refuseIfOpenElsewhere,
  'history.ask': refuseIfOpenElsewhere,
  'pane.send': refuseUnlessPrompt,
  ...Object.fromEntries(READING_A_FOLDER.map((method) => [method, refuseUnlessOpen])),
}
