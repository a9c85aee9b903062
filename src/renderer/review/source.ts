// What a review looks at, and the answers about one file that it keeps.
import { useEffect, useState } from 'react'
import { BoundedMap } from '../../shared/bounded-map'
import type { ChangedFile, Range, Side } from '../../shared/protocol/git'
import { messageOf } from '../../shared/protocol/messages'
import { askHost } from '../host/connection'
import type { Answer } from '../ui/use-answer'

/** The params that name a checkout and what is compared in it. */
export interface Source {
  host: string
  cwd: string
  range?: Range
}

const fetched = new BoundedMap<string, string | null>(200)

/** The last answer stays while a newer one is on its way, so that the page keeps its height. */
function useFetched(
  key: string | null,
  fetch: () => Promise<string | null>,
): Answer<string | null> {
  const [answer, setAnswer] = useState<Answer<string | null>>({})
  useEffect(() => {
    if (key === null || fetched.has(key)) return
    let isWanted = true
    fetch().then(
      (value) => {
        // A picture or a whole file can be megabytes, and is rarely wanted twice.
        if ((value?.length ?? 0) < 100_000) fetched.set(key, value)
        if (isWanted) setAnswer({ value })
      },
      (error) => isWanted && setAnswer({ failure: messageOf(error) }),
    )
    return () => {
      isWanted = false
    }
  }, [key])
  return key !== null && fetched.has(key) ? { value: fetched.get(key) } : answer
}

/** A 0.1.0 host gives no stamp, and there only the counts show a change. */
function keyOf({ host, cwd }: Source, { path, stamp, lines }: ChangedFile, what: string): string {
  return JSON.stringify([host, cwd, path, stamp ?? lines, what])
}

export function usePatch(source: Source, file: ChangedFile): Answer<string | null> {
  const { path, from } = file
  return useFetched(keyOf(source, file, 'patch'), () =>
    askHost('git.diff', { ...source, path, from }),
  )
}

/** One side of the file, in base64. */
export function useContent(
  source: Source,
  file: ChangedFile,
  side: Side | null,
): Answer<string | null> {
  const { path, from } = file
  return useFetched(side && keyOf(source, file, side), () =>
    askHost('git.content', { ...source, path, from, side: side ?? 'new' }),
  )
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))
}
