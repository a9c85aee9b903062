// Everything that the command says on standard error: as text, or under `--json` as one object a line.
import { type ErrorCode, HostError, messageOf } from '../../shared/protocol/messages'

/** A host's codes, wrong usage, and the ways in which a wait can end badly. */
export type FailureCode =
  ErrorCode | 'usage' | 'timeout' | 'unreachable' | 'interrupted' | 'waiting' | 'held' | 'dropped'

/** An error with a code that only the command has. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message)
  }
}

let isJson = false
let failure: { code: FailureCode; problems: string[] } | null = null

export function useJsonErrors(wanted: boolean): void {
  isJson = wanted
}

/** Text from panes and agents must not be able to drive the reader's terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD')
}

/** JSON.stringify leaves DEL, the C1 controls and Unicode's line separators as they are. */
export function jsonLine(value: unknown): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return `${JSON.stringify(value).replace(/[\p{Cc}\u2028\u2029]/gu, escaped)}\n`
}

export function warn(message: string): void {
  process.stderr.write(
    isJson ? jsonLine({ warning: { message } }) : `reprise: ${printable(message)}\n`,
  )
}

/** Makes the command fail, if there is any problem. */
export function failWith(problems: string[], code: FailureCode = 'failed'): void {
  if (problems.length === 0) return
  if (isJson) failure = { code, problems: [...(failure?.problems ?? []), ...problems] }
  else for (const problem of problems) warn(problem)
  process.exitCode = 1
}

export function failWithError(error: unknown): void {
  const hasCode = error instanceof HostError || error instanceof Failure
  failWith([messageOf(error)], hasCode ? error.code : 'failed')
}

/** What Commander writes about wrong usage. Under `--json`, `failWithUsage` takes its place. */
export function writeUsageText(text: string): void {
  if (!isJson) process.stderr.write(printable(text))
}

export function failWithUsage(message: string): void {
  if (isJson) failWith([message], 'usage')
  process.exitCode = 2
}

/** The last that a command writes: under `--json`, all its problems as one error. */
export function closingText(): string {
  if (!failure) return ''
  return jsonLine({ error: { code: failure.code, message: failure.problems.join('\n') } })
}
