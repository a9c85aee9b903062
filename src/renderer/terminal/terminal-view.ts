import { FitAddon } from '@xterm/addon-fit'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { type ITerminalOptions, Terminal } from '@xterm/xterm'
import type { AttachedTerminal, HostClient } from '../../shared/protocol/client'
import type { TerminalSize } from '../../shared/protocol/messages'
import type { PaneId } from '../../shared/protocol/pane'
import { capCounts } from '../../shared/terminal/huge-counts'
import { SHARED_TERMINAL_OPTIONS } from '../../shared/terminal/options'
import { silenceQueries } from '../../shared/terminal/silence-queries'
import { clampSize } from '../../shared/terminal/size'
import { createViewerFeed } from '../../shared/terminal/viewer-feed'
import { showError } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { allowDesktopAccess } from './desktop-access'
import { GpuRenderer } from './gpu-renderer'
import { noteScreenDrawn, openInTurn, plainRowsOf } from './launch-queue'
import { filterMacKey } from './mac-keys'
import { syncScrollbarOncePerWrite } from './scrollbar-sync'

/** Each resize makes an agent redraw everything, so a drag sends one only when it pauses. */
const FIT_DELAY_MS = 120

/** A hidden terminal stops following its pane past this. A quiet one keeps its place and selection. */
const HIDDEN_OUTPUT_BYTES = 64 * 1024

const encoder = new TextEncoder()

const VIEWER_OPTIONS: ITerminalOptions = {
  cursorInactiveStyle: 'outline',
  macOptionClickForcesSelection: true,
  rightClickSelectsWord: false,
}

/** A pane's terminal. It lives outside React, for as long as the pane does. */
export class TerminalView {
  readonly terminal: Terminal
  private readonly element = document.createElement('div')
  private readonly fitAddon = new FitAddon()
  private readonly resizes = new ResizeObserver(() => this.onBoxChanged())
  private readonly gpu: GpuRenderer
  private attached: AttachedTerminal | null = null
  private lastFit: TerminalSize | null = null
  private fitTimer?: number
  private isShown = false
  private isWaitingForTurn = false
  private plainRows?: HTMLElement
  private bytesWhileHidden = 0
  /** Changes each key before it is sent. */
  alterKey = (text: string): string => text

  constructor(
    private readonly paneId: PaneId,
    private client: HostClient | null,
    look: ITerminalOptions,
    /** Whether the pane takes this view's size: as any viewer's, only where no other has one, or never. */
    private readonly sizing: 'claims' | 'yields' | 'none',
  ) {
    this.element.className = 'terminal-view'
    this.terminal = new Terminal({ ...SHARED_TERMINAL_OPTIONS, ...VIEWER_OPTIONS, ...look })
    this.terminal.loadAddon(this.fitAddon)
    this.terminal.loadAddon(new Unicode11Addon())
    this.terminal.unicode.activeVersion = '11'
    silenceQueries(this.terminal)
    capCounts(this.terminal)
    allowDesktopAccess(this.terminal, paneId, this.element)
    let isShiftEnter = false
    this.terminal.attachCustomKeyEventHandler((event) => {
      isShiftEnter = event.type !== 'keyup' && event.key === 'Enter' && event.shiftKey
      return !bridge.isMac || filterMacKey(this.terminal, event)
    })
    // Without the kitty protocol Shift+Enter is a plain Enter. Agents take Ctrl+J for a new line.
    this.terminal.onData((text) =>
      this.attached?.input(
        encoder.encode(isShiftEnter && text === '\r' ? '\n' : this.alterKey(text)),
      ),
    )
    this.terminal.onBinary((bytes) =>
      this.attached?.input(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))),
    )
    this.gpu = new GpuRenderer(this.terminal, () => this.fitSoon())
    this.resizes.observe(this.element)
  }

  mountIn(container: HTMLElement): void {
    container.append(this.element)
  }

  /** Puts off its opening, unless it gets the focus first. */
  waitForTurn(): void {
    this.isWaitingForTurn = true
    openInTurn(() => {
      this.isWaitingForTurn = false
      if (!this.isShown) this.onBoxChanged()
    })
  }

  focus(): void {
    this.isWaitingForTurn = false
    // It may have come into view in this very frame, before the observer has seen it.
    if (!this.isShown) this.onBoxChanged()
    this.terminal.focus()
  }

  setLook(look: ITerminalOptions): void {
    this.terminal.options = look
    this.fitSoon()
  }

  setClient(client: HostClient | null): void {
    this.client = client
    this.attached = null
    this.lastFit = null
    if (this.isShown) this.attach()
  }

  dispose(): void {
    clearTimeout(this.fitTimer)
    this.resizes.disconnect()
    this.attached?.detach()
    this.terminal.dispose()
    this.element.remove()
  }

  private onBoxChanged(): void {
    if (this.isWaitingForTurn) {
      const { client, paneId, terminal, element } = this
      this.plainRows ??= element.appendChild(
        plainRowsOf(client, paneId, terminal.options, element.clientHeight),
      )
      return
    }
    const wasShown = this.isShown
    this.isShown = this.element.checkVisibility()
    if (!this.isShown) {
      this.gpu.release()
      return
    }
    if (wasShown) {
      this.fitSoon()
      return
    }
    if (!this.terminal.element) {
      this.terminal.open(this.element)
      syncScrollbarOncePerWrite(this.terminal)
    }
    this.gpu.acquire()
    this.attach()
  }

  private attach(): void {
    if (this.client && !this.attached) {
      const attached: AttachedTerminal = this.client.attach(
        this.paneId,
        createViewerFeed(
          this.terminal,
          (bytes) => attached === this.attached && this.parsed(bytes),
        ),
        // A pane that has just closed, or a lost host, shows itself in other ways.
        ({ code, message }) => {
          if (code !== 'not-found' && code !== 'disconnected') showError(message)
        },
      )
      this.attached = attached
    }
    this.fit()
  }

  private parsed(bytes: number): void {
    this.attached?.ack(bytes)
    this.plainRows?.remove()
    noteScreenDrawn()
    this.bytesWhileHidden = this.isShown ? 0 : this.bytesWhileHidden + bytes
    if (this.bytesWhileHidden < HIDDEN_OUTPUT_BYTES) return
    this.attached?.detach()
    this.setClient(this.client)
  }

  private fitSoon(): void {
    clearTimeout(this.fitTimer)
    this.fitTimer = window.setTimeout(() => this.fit(), FIT_DELAY_MS)
  }

  /** Only asks. The terminal resizes when the host says so, in order with the output. */
  private fit(): void {
    const proposed = this.element.checkVisibility() && this.fitAddon.proposeDimensions()
    if (!proposed || !this.attached || this.sizing === 'none') return
    const size = clampSize(proposed)
    if (size.cols === this.lastFit?.cols && size.rows === this.lastFit.rows) return
    this.lastFit = size
    this.attached.fit({ ...size, yields: this.sizing === 'yields' })
  }
}
