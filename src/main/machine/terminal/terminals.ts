import { colourSchemeReport } from './colours'
import type { Terminals } from './contract'
import { MirrorThread } from './mirror-thread'
import { MirroredTerminal } from './pane-terminal'

/** How long after a key the user still counts as typing. */
const TYPING_MS = 1000

export function createTerminals(options: {
  workerFile: string
  log: (message: string) => void
}): Terminals {
  const thread = new MirrorThread(options.workerFile, options.log)
  const open = new Set<MirroredTerminal>()
  const closing = new Set<Promise<void>>()
  let typing: { terminal: MirroredTerminal; at: number } | undefined

  return {
    create(terminalOptions) {
      const terminal: MirroredTerminal = new MirroredTerminal(terminalOptions, {
        thread,
        noteTyping() {
          typing = { terminal, at: performance.now() }
        },
        isTypingElsewhere: () =>
          !!typing && typing.terminal !== terminal && performance.now() - typing.at < TYPING_MS,
        onDisposed(closed) {
          open.delete(terminal)
          closing.add(closed)
          void closed.then(() => closing.delete(closed))
        },
      })
      open.add(terminal)
      return terminal
    },

    setColours(colours) {
      const report = colourSchemeReport(colours)
      const hasFlipped = report !== colourSchemeReport(thread.colours)
      thread.setColours(colours)
      if (hasFlipped) for (const terminal of open) terminal.reportColourScheme(report)
    },

    async dispose() {
      for (const terminal of open) terminal.dispose()
      // Saves that are under way finish first.
      await Promise.all(closing)
      await thread.stop()
    },
  }
}
