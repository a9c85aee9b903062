import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { SshPrompt } from '../../shared/protocol/remote'
import { showInfo } from '../base/toast-store'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { msSinceTyping } from '../ui/typing'
import { useView } from '../ui/view-store'
import { SshWords } from './ssh-words'

/** A question waits for a pause this long, so that a line being typed reaches its terminal whole. */
const PAUSE_MS = 1500
/** For this long after that, more keys may come that were meant for the terminal. */
const WARY_MS = 30_000

const TITLES: Record<SshPrompt['kind'], (host: string) => string> = {
  secret: (host) => `Sign in to ${host}`,
  confirm: (host) => `Continue connecting to ${host}?`,
  notice: (host) => `Signing in to ${host}`,
}

const DESCRIPTIONS: Record<SshPrompt['kind'], string> = {
  secret: 'Your answer goes to ssh alone, and is not stored.',
  confirm: 'This question is from ssh. Read it before you agree.',
  notice: 'This closes by itself once ssh has what it needs.',
}

function PromptDialog({ prompt: { id, host, kind, text } }: { prompt: SshPrompt }): ReactNode {
  // While wary, nothing in the dialog has the focus, so stray keys neither answer nor cancel it.
  const [isWary, setWary] = useState(() => msSinceTyping() < WARY_MS)
  // The secret lives in the field alone, which goes with the dialog.
  const field = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => {
    useView.setState({ isPrompting: true })
    return () => useView.setState({ isPrompting: false })
  }, [])

  const answer = (given: string | null): void =>
    void callHost('remote.answer', { promptId: id, answer: given })
  const agree = (): void => answer(kind === 'confirm' ? 'yes' : (field.current?.value ?? ''))
  return (
    <Modal
      title={TITLES[kind](host)}
      description={DESCRIPTIONS[kind]}
      wide={kind === 'confirm'}
      onClose={() => answer(null)}
      ignoresOutside
      ignoresEscape={isWary}
      buttons={
        <>
          <Button onClick={() => answer(null)}>Cancel</Button>
          {kind !== 'notice' && (
            <Button variant="primary" onClick={agree}>
              {kind === 'confirm' ? 'Yes, connect' : 'Sign in'}
            </Button>
          )}
        </>
      }
    >
      {kind === 'secret' ? (
        <label className="stack">
          <span className="prose">{text.trim()}</span>
          <input
            ref={field}
            className="field"
            type="password"
            autoComplete="off"
            maxLength={4096}
            placeholder={isWary ? 'Click here or press Tab to answer' : undefined}
            data-autofocus={isWary ? undefined : true}
            onFocus={() => setWary(false)}
            onKeyDown={(event) => event.key === 'Enter' && !event.repeat && agree()}
          />
        </label>
      ) : (
        <SshWords words={text.trim()} />
      )}
    </Modal>
  )
}

function AfterPause({ prompt }: { prompt: SshPrompt }): ReactNode {
  const [isDue, setDue] = useState(() => msSinceTyping() >= PAUSE_MS)
  useEffect(() => {
    if (isDue) return
    showInfo(`${prompt.host} has a question, which opens when you stop typing.`)
    const timer = setInterval(() => setDue(msSinceTyping() >= PAUSE_MS), 100)
    return () => clearInterval(timer)
  }, [isDue, prompt.host])
  return isDue && <PromptDialog prompt={prompt} />
}

/** The oldest of ssh's open questions, over whatever else is on screen. */
export function SshPrompts(): ReactNode {
  const prompt = useHost((state) => state.prompts[0])
  return prompt && <AfterPause key={prompt.id} prompt={prompt} />
}
