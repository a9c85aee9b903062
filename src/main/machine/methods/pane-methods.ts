// The calls about one of this machine's panes.
import { HostError } from '../../../shared/protocol/messages'
import type { Handlers } from '../../../shared/protocol/methods'
import type { Pane } from '../../../shared/protocol/pane'
import { requireFolder } from '../../platform/folders'
import type { PaneCreator } from '../pane/create-pane'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'
import { sendText } from '../pane/send'
import type { PaneEvent } from '../pane/state/events'
import { isWaking } from '../pane/state/key-route'
import { turnView } from '../pane/state/view'
import type { ReadSettings } from '../settings/machine-settings'
import type { Store } from '../store/store'

type PaneMethod = `pane.${
  | 'create'
  | 'fork'
  | 'seen'
  | 'rename'
  | 'close'
  | 'reopen'
  | 'send'
  | 'read'
  | 'history'
  | 'turns'
  | 'retry'
  | 'sleep'
  | 'startFresh'
  | 'keepSession'
  | 'runAgain'
  | 'openShell'
  | 'heldText'
  | 'dropHeldText'
  | 'dismiss'}`

async function openShell(pane: LivePane): Promise<void> {
  if (pane.agent)
    throw new HostError('invalid', 'An agent is running in that pane. Put it to sleep first.')
  if (isWaking(pane.state)) throw new HostError('invalid', "That pane's agent is being started.")
  pane.dispatch({ kind: 'shell-opened' })
  await pane.run({ kind: 'give-shell' })
}

export function paneMethods(
  panes: PaneSet,
  creator: PaneCreator,
  store: Pick<Store, 'sessionHistory'>,
  settings: ReadSettings,
  settleTurns: (pane: LivePane) => Promise<void>,
): Handlers<PaneMethod> {
  const tell = (pane: string, event: PaneEvent): void => void panes.find(pane).dispatch(event)
  const viewAfter = async (pane: LivePane, task: Parameters<LivePane['run']>[0]): Promise<Pane> => {
    await pane.run(task)
    return pane.view
  }
  return {
    'pane.create': async (request) => (await creator.create(request)).view,
    'pane.fork': async (request) => (await creator.fork(request)).view,
    'pane.read': ({ pane, lines }) => panes.find(pane).terminal.read(lines),
    'pane.history': ({ pane }) => store.sessionHistory(panes.find(pane).id),
    'pane.turns': async ({ pane: name }) => {
      const pane = panes.find(name)
      // What ends during the wait may not be on the disk yet.
      const last = pane.state.turns.findLast(({ endedAt }) => endedAt !== null)?.number ?? 0
      await settleTurns(pane)
      return pane.state.turns
        .filter(({ number, endedAt }) => number <= last && endedAt !== null)
        .map(turnView)
    },
    'pane.send': ({ pane, text, enter = false }) => sendText(panes.find(pane), text, enter),
    'pane.close': ({ pane }) => panes.close(panes.find(pane)),
    'pane.reopen': async ({ paneId }) => viewAfter(await panes.reopen(paneId), { kind: 'retry' }),

    'pane.seen': ({ pane }) => tell(pane, { kind: 'looked-at' }),
    'pane.rename': ({ pane, name }) => tell(pane, { kind: 'renamed', name }),
    'pane.keepSession': ({ pane }) => tell(pane, { kind: 'session-kept' }),
    'pane.heldText': ({ pane }) => panes.find(pane).state.held.line.text,
    'pane.dropHeldText': ({ pane }) => tell(pane, { kind: 'held-text-dropped' }),
    'pane.openShell': ({ pane }) => openShell(panes.find(pane)),
    'pane.dismiss': ({ pane }) => tell(pane, { kind: 'dismissed' }),

    'pane.retry': async ({ pane, cwd, force }) =>
      viewAfter(panes.find(pane), { kind: 'retry', force, cwd: cwd && (await requireFolder(cwd)) }),
    'pane.sleep': ({ pane }) => viewAfter(panes.find(pane), { kind: 'sleep' }),
    'pane.startFresh': ({ pane }) =>
      panes.find(pane).run({ kind: 'start-fresh', wrappers: settings().wrappers }),
    'pane.runAgain': ({ pane }) => panes.find(pane).run({ kind: 'run-again' }),
  }
}
