import { type ReactNode, useRef, useState } from 'react'
import { messageOf } from '../../shared/protocol/messages'

interface Request {
  isBusy: boolean
  /** Does nothing while an earlier request is under way. */
  run(request: () => Promise<unknown>): void
  /** Why the last request failed, to be drawn beside its control. */
  problem: ReactNode
}

export function useRequest(): Request {
  const [isBusy, setBusy] = useState(false)
  const [failure, setFailure] = useState<string | null>(null)
  const isRunning = useRef(false)
  const run = (request: () => Promise<unknown>): void => {
    if (isRunning.current) return
    isRunning.current = true
    setBusy(true)
    setFailure(null)
    request()
      .catch((error) => setFailure(messageOf(error)))
      .finally(() => {
        isRunning.current = false
        setBusy(false)
      })
  }
  const problem = failure && (
    <p className="prose tone-error" role="alert">
      {failure}
    </p>
  )
  return { isBusy, run, problem }
}
