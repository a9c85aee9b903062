// A window of pages that slides over a transcript, so that its size does not matter.
import { useEffect, useRef, useState } from 'react'
import type { SessionKey, TranscriptPage } from '../../shared/protocol/history'
import { messageOf } from '../../shared/protocol/messages'
import { askHost } from '../host/connection'
import { isReachable } from '../host/per-host'
import { useHost } from '../host/store'

const MAX_PAGES = 8

type Direction = 'before' | 'after'

export interface Pages {
  pages: TranscriptPage[]
  failure: string | null
  load(direction: Direction): void
  retry(): void
}

/** For one transcript and starting place: give the component a key. */
export function usePages(host: string, session: SessionKey, position: number | null): Pages {
  const [pages, setPages] = useState<TranscriptPage[]>([])
  const [failure, setFailure] = useState<string | null>(null)
  const [start] = useState({ host, session, from: position ?? undefined })
  const isLoading = useRef(false)
  // What failed with the link is tried again when the link returns.
  const isInReach = useHost((state) => isReachable(state, host))
  useEffect(() => {
    if (isInReach) setFailure(null)
  }, [isInReach])

  const load = (direction: Direction): void => {
    const edge = direction === 'before' ? pages[0]?.before : pages.at(-1)?.after
    if (isLoading.current || edge === null) return
    const place =
      edge === undefined
        ? {}
        : direction === 'before'
          ? { from: undefined, before: edge }
          : { from: edge }
    const added = (page: TranscriptPage): TranscriptPage[] =>
      direction === 'before'
        ? [page, ...pages].slice(0, MAX_PAGES)
        : [...pages, page].slice(-MAX_PAGES)
    isLoading.current = true
    askHost('history.read', { ...start, ...place })
      .finally(() => {
        isLoading.current = false
      })
      .then(
        (page) => setPages(added(page)),
        (error) => setFailure(messageOf(error)),
      )
  }
  useEffect(() => {
    if (pages.length === 0 && !failure) load('after')
  })
  return { pages, failure, load, retry: () => setFailure(null) }
}
