import xterm from '@xterm/headless'
import { SHARED_TERMINAL_OPTIONS } from '../../src/shared/terminal/options'
import { silenceQueries } from '../../src/shared/terminal/silence-queries'
import { createViewerFeed } from '../../src/shared/terminal/viewer-feed'
import type { Reprise } from './reprise'

export interface Viewer {
  terminal: xterm.Terminal
  text(): string
  /** Sends each as a message of its own. */
  type(...keys: string[]): void
}

/** A terminal attached as a window's would be. */
export async function view(reprise: Reprise, pane: string): Promise<Viewer> {
  const terminal = new xterm.Terminal({ ...SHARED_TERMINAL_OPTIONS, scrollback: 10_000 })
  silenceQueries(terminal)
  const feed = createViewerFeed(terminal, (bytes) => attached.ack(bytes))
  const attached = (await reprise.client()).attach(pane, feed, () => {})
  terminal.onData((text) => attached.input(Buffer.from(text)))
  return {
    terminal,
    text() {
      const { active } = terminal.buffer
      return Array.from({ length: active.length }, (_, row) =>
        active.getLine(row)?.translateToString(true),
      ).join('\n')
    },
    type(...keys) {
      for (const key of keys) terminal.input(key)
    },
  }
}
