import type { Terminal } from '@xterm/xterm'

interface Core {
  _viewport?: { _sync(row?: number): void }
  _inputHandler: { parse(...args: unknown[]): unknown }
}

/**
 * xterm moves its scrollbar for each line that scrolls, which takes most of the time that a
 * snapshot does. This moves it once a write. Call it once the terminal is open.
 */
export function syncScrollbarOncePerWrite(terminal: Terminal): void {
  const { _viewport: viewport, _inputHandler: input } = (terminal as Terminal & { _core: Core })
    ._core
  if (!viewport) return
  const sync = viewport._sync.bind(viewport)
  const parse = input.parse.bind(input)
  input.parse = (...args) => {
    let hasScrolled = false
    viewport._sync = () => {
      hasScrolled = true
    }
    try {
      return parse(...args)
    } finally {
      viewport._sync = sync
      if (hasScrolled) sync()
    }
  }
}
