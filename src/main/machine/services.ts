// Builds the parts of a host that act on panes, and connects each pane's terminal to them.
import type { HostContext } from './context'
import { Asks } from './history/ask'
import { History } from './history/history'
import { Keeper } from './history/keeper'
import { SessionNotes } from './history/notes'
import { SessionTracker } from './hooks/session-tracker'
import { noteKeys } from './hooks/silence'
import { TypedLaunches } from './hooks/typed-launch'
import { PaneCreator } from './pane/create-pane'
import { Exits } from './pane/exits'
import { undoSuspend } from './pane/job-control'
import { Launcher } from './pane/launcher'
import type { LivePane } from './pane/live-pane'
import { PaneActions } from './pane/pane-actions'
import { PaneSet } from './pane/pane-set'
import { type Boot, Restorer } from './restore/restorer'
import { Resumer } from './restore/resumer'
import type { TerminalEvents, Terminals } from './terminal/contract'
import { Foreground } from './watch/foreground'
import { Upkeep } from './watch/upkeep'

export interface Services {
  terminals: Terminals
  panes: PaneSet
  tracker: SessionTracker
  typedLaunches: TypedLaunches
  creator: PaneCreator
  actions: PaneActions
  resumer: Resumer
  restorer: Restorer
  upkeep: Upkeep
  history: History
  asks: Asks
  keeper: Keeper
}

function notesOf({ store }: HostContext): SessionNotes {
  // What a full disk refuses stays staged, and the store has told the user.
  return new SessionNotes(store.loaded.notes, (note, durability) => {
    store.stageNote(note)
    store.commit(durability)
  })
}

export function createServices(
  host: HostContext,
  terminals: Terminals,
  boot: Boot,
  shimsReady: Promise<unknown>,
): Services {
  const inBackground = (work: Promise<unknown>): void => {
    work.catch((error: unknown) => host.log(error instanceof Error ? `${error.stack}` : `${error}`))
  }
  const eventsOf = (pane: LivePane): TerminalEvents => ({
    output() {
      pane.lastOutputAt = performance.now()
    },
    keys(data) {
      pane.lastKeyAt = performance.now()
      noteKeys(pane, Buffer.from(data).toString())
      inBackground(undoSuspend(pane, data))
    },
    newLineKey: () => pane.agent?.descriptor.newLineKey,
    title(title) {
      if (title === pane.terminalTitle) return
      pane.terminalTitle = title
      tracker.titleStatus(pane)
      inBackground(tracker.observe(pane))
    },
    programState(state) {
      if (pane.agent) tracker.programState(pane, state)
      else foreground.noteUnknownAgent(pane)
    },
    shellReport: (text) => inBackground(foreground.shellReport(pane, text)),
  })

  const panes = new PaneSet(host, terminals, eventsOf)
  const tracker = new SessionTracker(host)
  const launcher: Launcher = new Launcher(host, shimsReady, (...exit) => exits.childExited(...exit))
  const exits = new Exits(host, tracker, launcher, (pane) => inBackground(panes.close(pane, true)))
  const foreground = new Foreground(host, exits)
  const history = new History(host, notesOf(host))
  const resumer = new Resumer(host, tracker, launcher, history)
  const actions = new PaneActions(host, launcher, resumer)
  const restorer = new Restorer(host, resumer, boot)
  return {
    terminals,
    panes,
    tracker,
    resumer,
    typedLaunches: new TypedLaunches(host, exits, foreground),
    creator: new PaneCreator(host, panes, launcher),
    actions,
    restorer,
    history,
    asks: new Asks(history),
    keeper: new Keeper(host, history),
    upkeep: new Upkeep(host, panes, tracker, foreground, actions),
  }
}
