// A pane's terminal at the size that it has, with the keys that a phone's keyboard lacks. It loads on demand.
import '../terminal/terminal-styles'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Pane } from '../../shared/protocol/pane'
import { useHostStore, useMay } from '../host/store'
import { HoldButtons } from '../prompts/hold-buttons'
import { loadTerminalFont } from '../terminal/font'
import { currentLook } from '../terminal/registry'
import { TerminalView } from '../terminal/terminal-view'
import { useTheme } from '../theme/theme'
import { sizeSlotByPane, steerBox } from './terminal-box'

const FONT_SIZE = 11
const KEYS = [
  { label: 'Esc', text: '\x1b' },
  { label: 'Tab', text: '\t' },
  { label: '←', name: 'Left', arrow: 'D' },
  { label: '↓', name: 'Down', arrow: 'B' },
  { label: '↑', name: 'Up', arrow: 'A' },
  { label: '→', name: 'Right', arrow: 'C' },
  { label: '⏎', name: 'Enter', text: '\r' },
]

await loadTerminalFont()

function withControl(text: string): string {
  return /^[ @-_a-z]$/.test(text) ? String.fromCharCode(text.charCodeAt(0) & 0x1f) : text
}

export function PhoneTerminal({ pane }: { pane: Pane }): ReactNode {
  const { id, host, queue } = pane
  const client = useHostStore((store) => store.client)
  const theme = useTheme()
  const mayType = useMay('everything') && !pane.offline
  const [isFitted, setFitted] = useState(false)
  const [isControl, setControl] = useState(false)
  const [view, setView] = useState<TerminalView>()
  const box = useRef<HTMLDivElement>(null)
  const slot = useRef<HTMLDivElement>(null)

  useEffect(() => {
    if (!box.current || !slot.current) return
    const look = { ...currentLook(), fontSize: FONT_SIZE, disableStdin: !mayType }
    const made = new TerminalView(id, null, look, isFitted ? 'claims' : 'none')
    slot.current.removeAttribute('style')
    if (!isFitted) sizeSlotByPane(made.terminal, slot.current)
    const steering = new AbortController()
    steerBox(made.terminal, box.current, steering.signal)
    made.mountIn(slot.current)
    setView(made)
    return () => {
      steering.abort()
      made.dispose()
    }
  }, [id, host, theme, mayType, isFitted])
  useEffect(() => {
    // A phone in a pocket may keep its connection, and must not keep the pane small.
    const letGo = (): void => void (document.hidden && setFitted(false))
    document.addEventListener('visibilitychange', letGo)
    return () => document.removeEventListener('visibilitychange', letGo)
  }, [])
  useEffect(() => view?.setClient(client), [view, client])
  useEffect(() => {
    if (!view) return
    view.alterKey = (text) => {
      setControl(false)
      return isControl ? withControl(text) : text
    }
  }, [view, isControl])

  const press = ({ text, arrow }: (typeof KEYS)[number]): void =>
    view?.terminal.input(
      text ?? `\x1b${view.terminal.modes.applicationCursorKeysMode ? 'O' : '['}${arrow}`,
    )
  const holdControl = (): void => {
    setControl(!isControl)
    view?.focus()
  }
  return (
    <>
      <div className="phone-terminal" ref={box}>
        <div ref={slot} />
      </div>
      {mayType && queue?.hold?.reason === 'unseen' && (
        <footer className="line">
          <p className="aside grow">{queue.hold.message}</p>
          <HoldButtons pane={pane} />
        </footer>
      )}
      {mayType ? (
        // A press must not take the focus, which would put the keyboard away.
        <div
          className="phone-keys"
          role="toolbar"
          aria-label="Keys"
          onMouseDown={(event) => event.preventDefault()}
        >
          <button type="button" aria-pressed={isControl} onClick={holdControl}>
            Ctrl
          </button>
          {KEYS.map((key) => (
            <button key={key.label} type="button" aria-label={key.name} onClick={() => press(key)}>
              {key.label}
            </button>
          ))}
          <button
            type="button"
            aria-label="Fit the pane to this screen"
            aria-pressed={isFitted}
            onClick={() => setFitted(!isFitted)}
          >
            Fit
          </button>
        </div>
      ) : (
        !pane.offline && (
          <footer className="aside">This device may not type into a terminal.</footer>
        )
      )}
    </>
  )
}
