// Turns what happens in a pane's terminal into events for the pane.

import { randomId } from '../../../shared/protocol/pane'
import type { AgentStatus } from '../../agents/descriptor'
import { throttled } from '../../base/async'
import type { Log } from '../../base/log'
import type { SessionTracker } from '../hooks/session-tracker'
import { undoSuspend } from '../pane/job-control'
import type { LivePane } from '../pane/live-pane'
import { holdsKeys } from '../pane/state/key-route'
import type { TerminalEvents } from '../terminal/contract'
import type { Foreground } from './foreground'

/** OSC 7501 states. They cover what hooks miss, such as a turn ended by Esc or an API error. */
const PROGRAM_STATES = new Map<string, AgentStatus>([
  ['working', 'working'],
  ['idle', 'idle'],
  ['done', 'idle'],
  ['error', 'idle'],
])

/** A look reads the whole process table, and a spinner changes the title ten times a second. */
const TITLE_LOOK_MS = 500

export function terminalEvents(
  pane: LivePane,
  tracker: SessionTracker,
  foreground: Foreground,
  log: Log,
): TerminalEvents {
  const logFailure = (error: unknown): void =>
    log(`${error instanceof Error ? error.stack : error}`)
  // A long paste may be cut in the middle of a character.
  const decoder = new TextDecoder()
  const lookAtTitle = throttled(TITLE_LOOK_MS, () => tracker.observeSession(pane).catch(logFailure))
  return {
    output: () => pane.noteOutput(),
    keepsBack(data) {
      if (!holdsKeys(pane.state, data, performance.now())) return false
      const keys = decoder.decode(data, { stream: true })
      pane.dispatch({ kind: 'keys-held', keys, promptId: randomId('q') })
      return true
    },
    keys(data) {
      pane.dispatch({ kind: 'keys', text: Buffer.from(data).toString() })
      undoSuspend(pane, data).catch(logFailure)
    },
    newLineKey: () => pane.agent?.descriptor.newLineKey,
    title(title) {
      if (title === pane.state.terminalTitle) return
      pane.dispatch({ kind: 'title-set', title })
      lookAtTitle()
    },
    programState(state) {
      const status = PROGRAM_STATES.get(state)
      if (!pane.agent) foreground.noteUnknownAgent(pane)
      else if (state === 'blocked') pane.dispatch({ kind: 'dialog-announced' })
      else if (status) pane.dispatch({ kind: 'status-seen', status })
    },
    notice: (text) => void pane.dispatch({ kind: 'notice-heard', text }),
    shellReport: (text) => void foreground.shellReport(pane, text).catch(logFailure),
  }
}
