// Find, in the pages that the reader holds. For the rest of a long conversation it asks the index.
import { ChevronDown, ChevronUp, MessagesSquare, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import type { SessionSummary } from '../../shared/protocol/history'
import { IconButton } from '../ui/button'
import { useCover } from '../ui/cover'
import { rangesOf } from './found-words'
import { readAtBestMatch } from './read-conversation'

const [ALL, CURRENT] = ['found', 'found-here']

interface ReaderFindProps {
  session: SessionSummary
  /** A new value takes the focus again. */
  request: object
}

const close = (): void => useCover.setState({ findRequest: null })

export function ReaderFind({ session, request }: ReaderFindProps): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const [{ text, index, count }, setFound] = useState({ text: '', index: 0, count: 0 })
  useEffect(() => {
    if (request) field.current?.select()
  }, [request])
  useEffect(() => () => CSS.highlights?.clear(), [])

  const find = (wanted: string, step: number): void => {
    const view = field.current?.closest('.cover')?.querySelector('.transcript')
    const ranges = view ? rangesOf([wanted], view) : []
    const at = ranges.length > 0 ? (step + ranges.length) % ranges.length : 0
    const current = ranges.slice(at, at + 1)
    CSS.highlights?.set(ALL, new Highlight(...ranges))
    CSS.highlights?.set(CURRENT, new Highlight(...current))
    if (view && current[0]) {
      const offset = current[0].getBoundingClientRect().top - view.getBoundingClientRect().top
      view.scrollTop += offset - view.clientHeight / 3
    }
    setFound({ text: wanted, index: at, count: ranges.length })
  }
  const findInWhole = (): void => void readAtBestMatch(session, text)
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return
    event.preventDefault()
    if (event.key === 'Escape') close()
    else if (count === 0) findInWhole()
    else find(text, index + (event.shiftKey ? 1 : -1))
  }
  return (
    <search className="find-bar">
      <input
        ref={field}
        className="field"
        aria-label="Find in the conversation"
        placeholder="Find"
        value={text}
        onChange={({ target }) => find(target.value, -1)}
        onKeyDown={onKeyDown}
      />
      <output className="aside">
        {text && (count > 0 ? `${index + 1} of ${count}` : 'None in this part')}
      </output>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        keys="Enter"
        onClick={() => find(text, index - 1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        keys="Shift+Enter"
        onClick={() => find(text, index + 1)}
      />
      <IconButton
        icon={MessagesSquare}
        label="Search the whole conversation"
        onClick={findInWhole}
      />
      <IconButton icon={X} label="Close find" keys="Esc" onClick={close} />
    </search>
  )
}
