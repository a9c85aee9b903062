import { SearchAddon } from '@xterm/addon-search'
import type { Terminal } from '@xterm/xterm'
import { CaseSensitive, MessagesSquare } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import { useTheme } from '../theme/theme'
import { IconButton } from '../ui/button'
import { FindControls } from '../ui/find-controls'
import { useView } from '../ui/view-store'
import { SCROLLBAR_WIDTH } from './font'
import { terminalFor } from './registry'

const COLOURS = { dark: ['#4d4323', '#8a6d1f'], light: ['#fff1b3', '#ffd34d'] } as const

const ROWS_UNDER_BAR = 3

/** Scrolls the match out from under the bar. @returns false if there is nothing above it to scroll to */
function revealMatch(terminal: Terminal): boolean {
  const line = terminal.getSelectionPosition()?.start.y
  if (line === undefined) return true
  if (line - terminal.buffer.active.viewportY < ROWS_UNDER_BAR)
    terminal.scrollToLine(Math.max(0, line - ROWS_UNDER_BAR))
  return line >= ROWS_UNDER_BAR
}

interface FindBarProps {
  paneId: PaneId
  /** For an agent, whose screen may have scrolled away what was said. */
  findInConversation?(text: string): void
}

export function FindBar({ paneId, findInConversation }: FindBarProps): ReactNode {
  const bar = useRef<HTMLElement>(null)
  const addon = useRef<SearchAddon>(null)
  const [text, setText] = useState('')
  const [caseSensitive, setCaseSensitive] = useState(false)
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 })
  const [isLow, setIsLow] = useState(false)
  const request = useView((view) => view.finding)
  const [match, active] = COLOURS[useTheme()]

  useEffect(() => {
    const search = new SearchAddon()
    addon.current = search
    const { terminal } = terminalFor(paneId)
    terminal.loadAddon(search)
    // Turns on the ruler that marks the matches.
    terminal.options.scrollbar = { width: SCROLLBAR_WIDTH }
    search.onDidChangeResults(setFound)
    return () => {
      search.dispose()
      terminal.options.scrollbar = {}
    }
  }, [paneId])

  /** Backwards first, since what was printed last is what people look for. */
  const find = (
    direction: 'findPrevious' | 'findNext',
    wanted = text,
    exactCase = caseSensitive,
  ): void => {
    const decorations = {
      matchBackground: match,
      matchOverviewRuler: active,
      activeMatchBackground: active,
      activeMatchColorOverviewRuler: active,
    }
    if (wanted !== text || exactCase !== caseSensitive) addon.current?.clearDecorations()
    addon.current?.[direction](wanted, {
      caseSensitive: exactCase,
      incremental: wanted !== text,
      decorations,
    })
    const isCovered = !revealMatch(terminalFor(paneId).terminal)
    // A button must not move away between two clicks.
    if (!bar.current?.querySelector('button:hover')) setIsLow(isCovered)
    setText(wanted)
    setCaseSensitive(exactCase)
  }
  const close = (): void => {
    useView.setState({ finding: null })
    terminalFor(paneId).focus()
  }
  const { resultIndex, resultCount } = found
  const count = resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`
  return (
    <FindControls
      className={isLow ? 'find-bar low' : 'find-bar'}
      ref={bar}
      label="Find in terminal"
      text={text}
      count={text && (resultCount > 0 ? count : 'No match')}
      request={request}
      enterStep={-1}
      onText={(typed) => find('findPrevious', typed)}
      onStep={(step) => find(step < 0 ? 'findPrevious' : 'findNext')}
      onClose={close}
    >
      <IconButton
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={caseSensitive}
        onClick={() => find('findPrevious', text, !caseSensitive)}
      />
      {findInConversation && (
        <IconButton
          icon={MessagesSquare}
          label="Search the whole conversation"
          onClick={() => findInConversation(text)}
        />
      )}
    </FindControls>
  )
}
