import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { IconButton } from '../ui/button'
import { useAnswer } from '../ui/use-answer'
import type { Destination } from './diff-list'
import type { Source } from './source'

/** Each search makes the whole diff, so it waits for a pause in the typing. */
const PAUSE_MS = 200

interface SearchBarProps {
  source: Source
  /** A new value takes the focus again. */
  request: unknown
  /** A new value searches again. */
  version: unknown
  goTo(destination: Destination | null): void
  close(): void
}

export function SearchBar({ source, request, version, goTo, close }: SearchBarProps): ReactNode {
  const field = useRef<HTMLInputElement>(null)
  const [typed, setTyped] = useState('')
  const [{ text, step }, setSearch] = useState({ text: '', step: 0 })
  const { value, failure } = useAnswer(
    'git.search',
    text ? { ...source, text } : null,
    undefined,
    version,
  )
  const matches = value?.matches ?? []
  const index = ((step % matches.length) + matches.length) % matches.length
  const match = matches[index]
  useEffect(() => {
    if (request) field.current?.select()
  }, [request])
  useEffect(() => {
    const timer = setTimeout(() => setSearch({ text: typed, step: 0 }), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  useEffect(() => goTo(match ? { path: match.path, place: match } : null), [match, goTo])

  const move = (by: number): void => setSearch({ text, step: step + by })
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter') move(shiftKey ? -1 : 1)
    if (key === 'Escape') close()
  }
  const count = match
    ? `${index + 1} of ${matches.length}${value?.truncated ? '+' : ''}`
    : value && 'No match'
  return (
    <search className="review-search">
      <input
        ref={field}
        className="field"
        aria-label="Find in the changed lines"
        placeholder="Find in the changed lines"
        maxLength={500}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={onKeyDown}
      />
      <output className="aside">{failure ?? count}</output>
      <IconButton icon={ChevronUp} label="Previous match" onClick={() => move(-1)} />
      <IconButton icon={ChevronDown} label="Next match" onClick={() => move(1)} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  )
}
