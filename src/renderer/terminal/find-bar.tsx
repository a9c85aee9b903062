import { SearchAddon } from '@xterm/addon-search'
import { CaseSensitive, ChevronDown, ChevronUp, MessagesSquare, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import type { PaneId } from '../../shared/protocol/pane'
import { useTheme } from '../theme/theme'
import { IconButton } from '../ui/button'
import { useView } from '../ui/view-store'
import { SCROLLBAR_WIDTH } from './font'
import { terminalFor } from './registry'

const COLOURS = { dark: ['#4d4323', '#8a6d1f'], light: ['#fff1b3', '#ffd34d'] } as const

interface FindBarProps {
  paneId: PaneId
  /** For an agent, whose screen may have scrolled away what was said. */
  findInConversation?(text: string): void
}

export function FindBar({ paneId, findInConversation }: FindBarProps): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const addon = useRef<SearchAddon>(null)
  const [text, setText] = useState('')
  const [caseSensitive, setCaseSensitive] = useState(false)
  const [found, setFound] = useState({ resultIndex: -1, resultCount: 0 })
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
  useEffect(() => {
    if (request) field.current?.select()
  }, [request])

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
    setText(wanted)
    setCaseSensitive(exactCase)
  }
  const close = (): void => {
    useView.setState({ finding: null })
    terminalFor(paneId).focus()
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return
    event.preventDefault()
    if (event.key === 'Escape') close()
    else find(event.shiftKey ? 'findNext' : 'findPrevious')
  }
  const { resultIndex, resultCount } = found
  const count = resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`
  return (
    <search className="find-bar">
      <input
        ref={field}
        className="field"
        aria-label="Find in terminal"
        placeholder="Find"
        value={text}
        onChange={(event) => find('findPrevious', event.target.value)}
        onKeyDown={onKeyDown}
      />
      <output className="aside">{text && (resultCount > 0 ? count : 'No match')}</output>
      <IconButton
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={caseSensitive}
        onClick={() => find('findPrevious', text, !caseSensitive)}
      />
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        keys="Enter"
        onClick={() => find('findPrevious')}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        keys="Shift+Enter"
        onClick={() => find('findNext')}
      />
      {findInConversation && (
        <IconButton
          icon={MessagesSquare}
          label="Search the whole conversation"
          onClick={() => findInConversation(text)}
        />
      )}
      <IconButton icon={X} label="Close find" keys="Esc" onClick={close} />
    </search>
  )
}
