// The little that a program may do outside its terminal: offer links, and write the clipboard.
import { WebLinksAddon } from '@xterm/addon-web-links'
import type { Terminal } from '@xterm/xterm'
import type { PaneId } from '../../shared/protocol/pane'
import { isSafeLink } from '../../shared/window/links'
import { showError } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { focusedPaneId } from '../host/selectors'
import { hostState } from '../host/store'
import { fileLinks, isLinkClick } from './file-links'

const CLIPBOARD_COMMAND = 52
const COPY_IS_RECENT_MS = 30_000

let copiedAt = Number.NEGATIVE_INFINITY

/** A full-screen agent has a selection of its own, and copies it as soon as it is made. */
export function hasJustCopied(): boolean {
  return performance.now() - copiedAt < COPY_IS_RECENT_MS
}

function openLink(event: MouseEvent, address: string): void {
  if (!isLinkClick(event)) return
  if (isSafeLink(address)) void bridge.openLink(address)
  else showError(`Only web and mail links are opened. This one leads to ${address.slice(0, 200)}`)
}

/** A request to read it, which has `?` for its text, is no base64 and so does nothing. */
function writeClipboard(request: string): void {
  try {
    const bytes = Uint8Array.fromBase64(request.slice(request.indexOf(';') + 1))
    if (bytes.length === 0) return
    copiedAt = performance.now()
    void bridge.writeClipboard(new TextDecoder().decode(bytes))
  } catch {
    // Not base64.
  }
}

export function allowDesktopAccess(terminal: Terminal, paneId: PaneId, element: HTMLElement): void {
  // A program picks a link's target, whatever its text says, so the user gets to see it first.
  const showing = {
    hover: (_event: MouseEvent, address: string): void => {
      element.title = `${address}\n${bridge.isMac ? 'Cmd' : 'Ctrl'}+click to open`
    },
    leave: (): void => element.removeAttribute('title'),
  }
  terminal.options.linkHandler = { activate: openLink, allowNonHttpProtocols: true, ...showing }
  terminal.loadAddon(new WebLinksAddon(openLink, showing))
  terminal.registerLinkProvider(fileLinks(terminal, paneId))
  terminal.parser.registerOscHandler(CLIPBOARD_COMMAND, (request) => {
    // Or a pane out of sight could swap what the user has just copied elsewhere.
    if (document.hasFocus() && focusedPaneId(hostState()) === paneId) writeClipboard(request)
    return true
  })
}
