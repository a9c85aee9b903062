import type { ReactNode } from 'react'
import type { RemoteInfo } from '../../shared/protocol/remote'
import { useNow } from '../ui/use-now'

export function NextTry({ at }: { at: number }): ReactNode {
  const seconds = Math.max(1, Math.ceil((at - useNow()) / 1000))
  return <span className="aside countdown">Next try in {seconds} s.</span>
}

/** What a link is doing, or why it is down and what comes next. Nothing while all is well. */
export function LinkProgress({ remote }: { remote: RemoteInfo }): ReactNode {
  const { state, progress, message, retryAt } = remote
  return (
    <>
      {progress && (
        <div className="stack" role="status">
          <p className="prose">{progress.label}</p>
          {progress.fraction !== null && (
            <progress aria-label={progress.label} value={progress.fraction} />
          )}
        </div>
      )}
      {message && (
        <p className="inset prose" role="alert">
          {message}
        </p>
      )}
      {state === 'offline' && retryAt !== null && <NextTry at={retryAt} />}
    </>
  )
}
