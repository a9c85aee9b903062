import { useEffect, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import type { Method, Params, Result } from '../../shared/protocol/methods'
import { askHost } from '../host/connection'
import { msSinceTyping } from './typing'

/** An answer can take a fork, which would delay an echo, so repeats wait for a gap in the typing. */
const KEY_GAP_MS = 500

export interface Answer<Value> {
  /** Undefined until there is one. */
  value?: Value
  failure?: string
}

/**
 * The host's answer to a call, asked again when the parameters change.
 * @param everyMs also asks again this often, while the page can be seen
 * @param version also asks again when this changes, and keeps the last answer meanwhile
 */
export function useAnswer<M extends Method>(
  method: M,
  params: Params<M> | null,
  everyMs?: number,
  version?: unknown,
): Answer<Result<M>> {
  const asked = JSON.stringify(params)
  const [answer, setAnswer] = useState({ to: '', text: '{}', parsed: {} as Answer<Result<M>> })
  useEffect(() => {
    let isWanted = asked !== 'null'
    let timer: number | undefined
    const ask = async (): Promise<void> => {
      if (!isWanted) return
      if (timer !== undefined && msSinceTyping() < KEY_GAP_MS) {
        timer = window.setTimeout(ask, KEY_GAP_MS)
        return
      }
      const parsed: Answer<Result<M>> | null =
        document.hidden && timer !== undefined
          ? null
          : await askHost(method, JSON.parse(asked)).then(
              (value) => ({ value }),
              (error) => ({ failure: messageOf(error) }),
            )
      const text = JSON.stringify(parsed)
      // The same answer keeps the same objects, so nothing is drawn again.
      if (isWanted && parsed)
        setAnswer((before) =>
          before.to === asked && before.text === text ? before : { to: asked, text, parsed },
        )
      if (isWanted && everyMs) timer = window.setTimeout(ask, everyMs)
    }
    void ask()
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [method, asked, everyMs, version])
  return answer.to === asked ? answer.parsed : {}
}
