import type { Terminal } from '@xterm/headless'
import { colourSchemeReport } from '../colours'
import type { TerminalColours } from '../contract'
import type { MirrorEvent } from '../mirror-protocol'
import { coreOf } from './xterm'

/** The host has no font. Programs use these for the shape of a cell, which is typical. */
const CELL_PIXELS = { width: 8, height: 17 }
const PROGRAM_STATE = 7501
const SHELL_REPORT = 7777

export interface QueryListener {
  colours(): TerminalColours
  reply(text: string): void
  event(event: MirrorEvent): void
}

/** Passes on xterm's own replies, adds those it lacks without a page, and hears programs' reports. */
export function answerQueries(terminal: Terminal, { colours, reply, event }: QueryListener): void {
  const { parser } = terminal
  const answer = (text: string): true => {
    reply(text)
    return true
  }
  terminal.onData(reply)
  terminal.onTitleChange((text) => event({ type: 'title', text }))

  parser.registerCsiHandler({ final: 't' }, ([operation]) => {
    const { width, height } = CELL_PIXELS
    if (operation === 14)
      return answer(`\x1b[4;${terminal.rows * height};${terminal.cols * width}t`)
    return operation === 16 && answer(`\x1b[6;${height};${width}t`)
  })
  parser.registerCsiHandler(
    { prefix: '?', final: 'n' },
    ([query]) => query === 996 && answer(colourSchemeReport(colours())),
  )
  parser.registerCsiHandler({ prefix: '?', intermediates: '$', final: 'p' }, ([mode]) => {
    const isOn = coreOf(terminal).coreService.decPrivateModes.colorSchemeUpdates
    return mode === 2031 && answer(`\x1b[?2031;${isOn ? 1 : 2}$y`)
  })

  parser.registerOscHandler(PROGRAM_STATE, (data) => {
    // Some agents report their state only to a terminal that echoes this query.
    if (data === '?') return answer(`\x1b]${PROGRAM_STATE};?\x1b\\`)
    const state = /(?:^|:)state=([^:]+)/.exec(data)?.[1]
    if (state) event({ type: 'programState', text: state })
    return true
  })
  parser.registerOscHandler(SHELL_REPORT, (text) => {
    event({ type: 'shellReport', text })
    return true
  })
}
