// Find, in the pages that the reader holds. For the rest of a long conversation it asks the index.
import { MessagesSquare } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { SessionSummary } from '../../shared/protocol/history'
import { IconButton } from '../ui/button'
import { useCover } from '../ui/cover'
import { FindControls } from '../ui/find-controls'
import { rangesOf } from './found-words'
import { readAtBestMatch } from './read-conversation'

const [ALL, CURRENT] = ['found', 'found-here']

interface ReaderFindProps {
  session: SessionSummary
  /** A new value takes the focus again. */
  request: object
}

export function ReaderFind({ session, request }: ReaderFindProps): ReactNode {
  const bar = useRef<HTMLElement>(null)
  const [{ text, index, count }, setFound] = useState({ text: '', index: 0, count: 0 })
  useEffect(() => () => CSS.highlights?.clear(), [])

  const transcript = (): HTMLElement | null | undefined =>
    bar.current?.closest('.cover')?.querySelector<HTMLElement>('.transcript')
  const find = (wanted: string, step: number): void => {
    const view = transcript()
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
  const close = (): void => {
    transcript()?.focus()
    useCover.setState({ findRequest: null })
  }
  const findInWhole = (): void => void readAtBestMatch(session, text)
  return (
    <FindControls
      className="find-bar"
      ref={bar}
      label="Find in the conversation"
      text={text}
      count={text && (count > 0 ? `${index + 1} of ${count}` : 'None in this part')}
      request={request}
      enterStep={-1}
      onText={(typed) => find(typed, -1)}
      onStep={(step) => (count === 0 ? findInWhole() : find(text, index + step))}
      onClose={close}
    >
      <IconButton
        icon={MessagesSquare}
        label="Search the whole conversation"
        onClick={findInWhole}
      />
    </FindControls>
  )
}
