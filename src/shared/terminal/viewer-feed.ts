import type { TerminalMessage } from '../protocol/messages'
import { type ResizableTerminal, resizeTerminal } from './resize'

interface FedTerminal extends ResizableTerminal {
  write(data: Uint8Array, parsed: () => void): void
}

/**
 * Applies a host's messages to a viewer in order, and acknowledges bytes once they are parsed.
 * xterm parses later but resizes at once, so a resize waits for the data before it.
 */
export function createViewerFeed(
  terminal: FedTerminal,
  ack: (bytes: number) => void,
): (message: TerminalMessage) => void {
  const waiting: TerminalMessage[] = []
  let unparsedWrites = 0

  function write(data: Uint8Array): void {
    unparsedWrites++
    terminal.write(data, () => {
      unparsedWrites--
      ack(data.length)
      // Not from here: resizing inside a write callback re-enters xterm's write loop.
      if (unparsedWrites === 0 && waiting.length > 0) queueMicrotask(advance)
    })
  }

  function advance(): void {
    for (let message = waiting[0]; message; message = waiting[0]) {
      if (message.type !== 'output' && unparsedWrites > 0) return
      waiting.shift()
      if (message.type !== 'output') resizeTerminal(terminal, message)
      if (message.type !== 'size') write(message.data)
    }
  }

  return (message) => {
    waiting.push(message)
    advance()
  }
}
