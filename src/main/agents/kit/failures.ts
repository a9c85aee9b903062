// Makes a turn's failure from an agent's own words.
import type { TurnFailure } from '../../../shared/protocol/pane'
import { maskSecretsIn } from '../../base/secrets'
import { oneLine } from './questions'
import { isLikelyReset, resetTimeIn } from './reset-time'

const LONGEST_MESSAGE = 300
const LONGEST_READ = 20_000
const LIMIT =
  /(?<![\w.-])429(?![\w-])|rate[ _-]?limit|usage[ _]limit|too many requests|resource_exhausted|hit your [\w -]{0,30}limit/i
/** Agents pass on a provider's answer as JSON, or as Python prints that. */
const QUOTED_MESSAGE = /["']message["']: ?(?:"((?:[^"\\]|\\.)+)"|'((?:[^'\\]|\\.)+)')/

export interface FailureFacts {
  /** When it failed, in epoch milliseconds. The default is now. */
  at?: number
  /** The agent's own verdict. Without one, its words decide. */
  isLimit?: boolean
  /** An exact time, in epoch milliseconds. */
  resetsAt?: number
  /** The agent's `TZ`. */
  zone?: string
}

function withoutJson(text: string): string {
  const [, double, single] = QUOTED_MESSAGE.exec(text) ?? []
  const unescaped = (_: string, code: string): string =>
    code.length > 1
      ? String.fromCharCode(Number.parseInt(code.slice(1), 16))
      : code.replace(/[nrt]/, ' ')
  return (double ?? single)?.replace(/\\(u[\da-f]{4}|.)/gi, unescaped) ?? text
}

/** Undefined when the agent has said nothing. */
export function failureFrom(said: unknown, facts: FailureFacts = {}): TurnFailure | undefined {
  const text = typeof said === 'string' ? said.slice(0, LONGEST_READ) : ''
  // Masked before it is cut, since a part of a secret may not look like one.
  const message = oneLine(maskSecretsIn(withoutJson(text)), LONGEST_MESSAGE)
  if (!message) return undefined
  const { at = Date.now(), isLimit = LIMIT.test(text), resetsAt: exact, zone } = facts
  if (!isLimit) return { message }
  const isExact = exact !== undefined && isLikelyReset(exact, at)
  return { message, limit: { resetsAt: isExact ? Math.round(exact) : resetTimeIn(text, at, zone) } }
}
