import type { ReactNode } from 'react'
import { type RemoteInfo, WAITING_HINT } from '../../shared/protocol/remote'
import { useNow } from '../ui/use-now'
import { SshWords } from './ssh-words'

export function NextTry({ at }: { at: number }): ReactNode {
  const seconds = Math.max(1, Math.ceil((at - useNow()) / 1000))
  return <span className="aside countdown">Next try in {seconds} s.</span>
}

export function SignInWait({ words }: { words: string }): ReactNode {
  return (
    <div className="stack sign-in-wait">
      <p className="prose">{WAITING_HINT}</p>
      {words && <SshWords words={words} />}
    </div>
  )
}

/** What a link is doing, or why it is down and what comes next. Nothing while all is well. */
export function LinkProgress({ remote }: { remote: RemoteInfo }): ReactNode {
  const { state, progress, message, retryAt } = remote
  return (
    <>
      {progress && (
        <div className="stack" role="status">
          <p className="prose">{progress.label}</p>
          {progress.waiting && <SignInWait words={progress.waiting.words} />}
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
