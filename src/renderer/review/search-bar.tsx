import { type ReactNode, useEffect, useState } from 'react'
import { FindControls } from '../ui/find-controls'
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
    const timer = setTimeout(() => setSearch({ text: typed, step: 0 }), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  useEffect(() => goTo(match ? { path: match.path, place: match } : null), [match, goTo])

  const count = match
    ? `${index + 1} of ${matches.length}${value?.truncated ? '+' : ''}`
    : value && 'No match'
  return (
    <FindControls
      className="review-search"
      label="Find in the changed lines"
      placeholder="Find in the changed lines"
      maxLength={500}
      text={typed}
      count={failure ?? count}
      request={request}
      enterStep={1}
      onText={setTyped}
      onStep={(by) => setSearch({ text, step: step + by })}
      onClose={close}
    />
  )
}
