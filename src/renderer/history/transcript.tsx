import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useRef } from 'react'
import { keyOf } from '../../shared/protocol/history'
import { Button } from '../ui/button'
import { type Reading, useCover } from '../ui/cover'
import { Entries } from './entries'
import { rangesOf } from './found-words'
import { usePages } from './use-pages'

const HIGHLIGHT = 'found'
const LOAD_AHEAD = '1200px'

/** Calls `load` while it is in or near view. */
function Edge({
  scroller,
  load,
}: {
  scroller: RefObject<HTMLElement | null>
  load(): void
}): ReactNode {
  const edge = useRef<HTMLParagraphElement>(null)
  useEffect(() => {
    const observer = new IntersectionObserver(([seen]) => seen?.isIntersecting && load(), {
      root: scroller.current,
      rootMargin: LOAD_AHEAD,
    })
    if (edge.current) observer.observe(edge.current)
    return () => observer.disconnect()
  }, [scroller, load])
  return (
    <p ref={edge} className="transcript-edge aside">
      Loading…
    </p>
  )
}

export function Transcript({
  reading: { session, id, position, found },
  agent,
}: {
  reading: Reading
  agent: string
}): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const { pages, failure, load, retry } = usePages(
    session.host,
    { ...keyOf(session), id },
    position,
  )
  /** Until the user scrolls, the view is held at the match or the end while pages arrive around it. */
  const isHeld = useRef(true)

  useLayoutEffect(() => {
    const view = scroller.current
    if (!view || pages.length === 0) return
    CSS.highlights?.set(HIGHLIGHT, new Highlight(...rangesOf(found, view)))
    if (!isHeld.current || useCover.getState().findRequest) return
    const message = [...view.querySelectorAll(`[data-position="${position}"]`)]
    const target = message.flatMap((one) => rangesOf(found, one))[0] ?? message[0]
    const offset = target && target.getBoundingClientRect().top - view.getBoundingClientRect().top
    view.scrollTop += offset === undefined ? view.scrollHeight : offset - view.clientHeight / 3
  }, [pages, found, position])

  const letGo = (): void => {
    isHeld.current = false
  }
  const loadEarlier = (): void => {
    // The browser keeps the view still as content is added above it, except at the very top.
    if (scroller.current) scroller.current.scrollTop ||= 1
    load('before')
  }
  const [first, last] = [pages[0], pages.at(-1)]
  const problem = failure && (
    <div className="transcript-edge line" role="alert">
      <p className="prose grow tone-error">{failure}</p>
      <Button onClick={retry}>Retry</Button>
    </div>
  )
  return (
    <section
      ref={scroller}
      className="transcript"
      aria-label="Transcript"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it
      tabIndex={0}
      onWheel={letGo}
      onPointerDown={letGo}
      onKeyDown={letGo}
    >
      {first &&
        first.before !== null &&
        (problem || <Edge scroller={scroller} load={loadEarlier} />)}
      {pages.map(({ entries, before }) => (
        <Entries key={before} entries={entries} agent={agent} />
      ))}
      {last &&
        last.after !== null &&
        (problem || <Edge scroller={scroller} load={() => load('after')} />)}
      {last?.remark && <p className="transcript-edge tone-warning">{last.remark}</p>}
      {!first && (problem || <p className="transcript-edge aside">Loading…</p>)}
    </section>
  )
}
