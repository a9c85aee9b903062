// A sign-in may wait for something outside ssh: a touch, a phone, a browser. ssh does not say when
// it does, so what it has printed decides how long it gets. A dead host makes it print nothing.
import { stripVTControlCharacters } from 'node:util'
import { printable } from '../shell/marks'
import { linesOf } from './failures'

/** Short, since a jump host's banner earns this too, even when the host behind it is dead. */
const APPROVAL_LIMIT_MS = 60_000
/** Signing in on a web page, with a second factor, takes longer than a touch. */
const BROWSER_LIMIT_MS = 600_000
/** A sign-in that ends this soon after ssh's words was not waiting for anyone. */
const SHOW_AFTER_MS = 1500
const SHOWN_LINES = 20
const MAX_HEARD_LENGTH = 64 * 1024

/**
 * An ssh-agent asks for its approval without a word from ssh. With this option ssh prints debug
 * lines once the server has accepted a key, which is just before it asks the agent to sign.
 */
export const LOG_ACCEPTED_KEY = 'LogVerbose=*:input_userauth_pk_ok():*'
const ACCEPTED_KEY = /^debug\d: .*:input_userauth_pk_ok\(\):/m

interface ApprovalWait {
  limitMs: number
  /** Empty when ssh has only logged that a key was accepted. */
  words: string
}

/** @returns null while nothing suggests that anyone is there */
export function approvalWait(stderr: string): ApprovalWait | null {
  const lines = linesOf(printable(stripVTControlCharacters(stderr)))
  if (lines.length === 0 && !ACCEPTED_KEY.test(stderr)) return null
  const address = lines.findLastIndex((line) => /https?:\/\//.test(line))
  const last = Math.max(0, lines.length - SHOWN_LINES)
  // What follows an address, such as a QR code, must not push it out of sight.
  const first = address === -1 ? last : Math.min(last, address)
  return {
    limitMs: address === -1 ? APPROVAL_LIMIT_MS : BROWSER_LIMIT_MS,
    words: lines.slice(first, first + SHOWN_LINES).join('\n'),
  }
}

/** Follows what one ssh prints until it has signed in. */
export class ApprovalWatch {
  private heard = ''
  private limitMs = 0
  private shown: string | null = null
  private timer?: NodeJS.Timeout

  constructor(
    private readonly allow: (limitMs: number) => void,
    private readonly show: (words: string) => void,
  ) {}

  hear(text: string): void {
    this.heard = (this.heard + text).slice(-MAX_HEARD_LENGTH)
    const wait = approvalWait(this.heard)
    if (!wait) return
    // Only a longer limit starts the count again, so that endless chatter cannot.
    if (wait.limitMs > this.limitMs) this.allow(wait.limitMs)
    this.limitMs = Math.max(this.limitMs, wait.limitMs)
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      const words = this.words()
      if (words !== this.shown) this.show(words)
      this.shown = words
    }, SHOW_AFTER_MS)
  }

  /** For when ssh asks a question: the words that lead up to it are shown with it instead. */
  takeWords(): string {
    const words = this.words()
    this.reset()
    return words
  }

  reset(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    this.heard = ''
  }

  private words(): string {
    return approvalWait(this.heard)?.words ?? ''
  }
}
