// Puts what an agent asks to do into words that a person reads.
import { createHash } from 'node:crypto'
import { maskSecretsIn } from '../../base/secrets'
import type { Asking } from '../question-contract'
import { type Fields, fieldsOf, stringOf } from './loose-json'

/** For each of a question's command, change and detail, in UTF-16 code units. */
export const LONGEST_QUESTION = 20_000
const LONGEST_SUMMARY = 200
const DEEPEST_INPUT = 20
const CUT_NOTE = 'This question is too long to show in full. Read and answer it in its pane.'

/** Control characters, and the marks that reorder or hide text, could disguise a command. */
const UNSEEN = /[^\P{Cc}\n\t]|[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu

function visible(text: string): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`
  return text.replace(UNSEEN, escaped)
}

export function oneLine(text: string, longest: number): string {
  const line = visible(text.slice(0, longest * 10).replace(/\s+/g, ' ')).trim()
  return line.length > longest ? `${line.slice(0, longest - 1).toWellFormed()}…` : line
}

export function keyOf(...parts: unknown[]): string {
  return createHash('sha256').update(parts.map(readable).join('\0')).digest('hex').slice(0, 16)
}

export type QuestionParts = Pick<Asking, 'summary'> & Partial<Asking>

/** A question that has to be cut cannot be answered from outside its pane. */
export function ask(parts: QuestionParts): Asking {
  const texts = [parts.command, parts.file, parts.change, parts.detail].map((text) =>
    text ? visible(text.slice(0, LONGEST_QUESTION + 1)) : null,
  )
  const isCut = texts.some((text) => text !== null && text.length > LONGEST_QUESTION)
  const [command = null, file = null, change = null, detail = null] = texts.map(
    (text) => text?.slice(0, LONGEST_QUESTION) ?? null,
  )
  return {
    key: parts.key ?? keyOf(parts.summary, ...texts),
    // It is stored, and shown in notifications.
    summary: oneLine(maskSecretsIn(parts.summary.slice(0, LONGEST_QUESTION)), LONGEST_SUMMARY),
    command,
    file,
    change,
    detail: isCut ? paragraphs(CUT_NOTE, detail).slice(0, LONGEST_QUESTION) : detail,
    canAnswer: Boolean(parts.canAnswer) && !isCut,
    ...(parts.cue && { cue: oneLine(parts.cue, LONGEST_SUMMARY) }),
  }
}

export function paragraphs(...texts: (string | null | undefined | false)[]): string {
  return texts.filter(Boolean).join('\n\n')
}

function linesFor(value: unknown, depth: number): string[] {
  if (typeof value !== 'object' || value === null) return String(value).split('\n')
  // Too long on purpose, so that what is left out cannot be allowed unseen.
  if (depth > DEEPEST_INPUT) return ['…'.repeat(LONGEST_QUESTION)]
  return Object.entries(value).flatMap(([name, item]) => {
    const [first = '(none)', ...rest] = linesFor(item, depth + 1)
    const indented = rest.map((line) => `  ${line}`)
    if (Array.isArray(value)) return [`- ${first}`, ...indented]
    const isPlain = rest.length === 0 && (typeof item !== 'object' || item === null)
    return isPlain ? [`${name}: ${first}`] : [`${name}:`, `  ${first}`, ...indented]
  })
}

/** A tool's input as lines of `name: value`, with what is nested indented. */
export function readable(input: unknown): string {
  return input === undefined ? '' : linesFor(input, 0).join('\n')
}

function marked(mark: string, lines: string[]): string[] {
  return lines.map((line) => mark + line)
}

/** The lines that both texts start and end with are shown as unchanged. */
export function changeBetween(before: string, after: string): string {
  const [old = [], now = []] = [before, after].map((text) => (text ? text.split(/\r?\n/) : []))
  const most = Math.min(old.length, now.length)
  let [head, tail] = [0, 0]
  while (head < most && old[head] === now[head]) head++
  while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++
  return [
    ...marked(' ', old.slice(0, head)),
    ...marked('-', old.slice(head, old.length - tail)),
    ...marked('+', now.slice(head, now.length - tail)),
    ...marked(' ', old.slice(old.length - tail)),
  ].join('\n')
}

export function toRun(command: string, detail?: string): QuestionParts {
  return { summary: `Run ${command}`, command, detail }
}

/** For any tool. One whose input has a `command` is taken to run it. */
export function toUse(tool: string | undefined, input: unknown): QuestionParts {
  const { command, description, ...rest }: Fields = fieldsOf(input)
  if (typeof command === 'string' && command !== '')
    return toRun(command, paragraphs(stringOf(description), readable(rest)))
  return { summary: `Use ${tool ?? 'a tool'}`, detail: readable(input) }
}
