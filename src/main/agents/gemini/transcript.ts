// A chat is a log: a header, then messages, which later lines repeat, patch or take back.

import { statSync } from 'node:fs'
import type { Entry, Reading, Step } from '../history-contract'
import { readText } from '../kit/files'
import { entriesOfPart, partsOf } from '../kit/gemini-family'
import { parseLine, readJsonLines } from '../kit/line-reader'
import { type Fields, fieldsOf, listOf, stringOf, textOf } from '../kit/loose-json'
import { readLines } from '../kit/transcript-files'

/** Gemini CLI files these as the user's, and does not count them as a turn. */
const NOT_A_TURN = /^\s*($|[/?]|<(session|hook)_context>)/
const NOT_TYPED = /^\s*<((session|hook)_context|system-reminder)>/
/** A chat of this size is taken to have a turn left, to spare reading it all. */
const REPLAY_BYTES = 512 * 1024
/** A message is repeated only while it is the latest. */
const LOOK_BACK_BYTES = 512 * 1024

/** Older versions kept one JSON document, with the messages inside the header. */
export const isLegacy = (file: string): boolean => file.endsWith('.json')

function* recordsOf(file: string, from = 0, until = Infinity): Generator<Fields> {
  if (isLegacy(file)) {
    yield* parseLine(readText(file)).values
    return
  }
  for (const { position, values } of readJsonLines(file, from)) {
    if (position >= until) return
    yield* values
  }
}

function isTurn({ type, content, toolCalls }: Fields): boolean {
  const text = textOf(partsOf(content))
  if (type === 'user') return !NOT_A_TURN.test(text)
  return type === 'gemini' && (text.trim() !== '' || listOf(toolCalls).length > 0)
}

function replay(messages: Map<unknown, Fields>, record: Fields): void {
  const checkpoint = fieldsOf(record.$set).messages ?? record.messages
  if (record.id) messages.set(record.id, record)
  if (checkpoint) messages.clear()
  for (const message of listOf(checkpoint)) messages.set(message.id, message)
  const ids = record.$rewindTo ? [...messages.keys()] : []
  const rewound = ids.slice(Math.max(0, ids.indexOf(record.$rewindTo)))
  for (const id of [rewound, fieldsOf(record.$patch).removeIds].flat()) messages.delete(id)
}

/** The session's id, if Gemini CLI would resume this file: a failed or cancelled turn is taken back. */
export function resumableId(file: string): string | null {
  const isLong = statSync(file).size > REPLAY_BYTES
  const messages = new Map<unknown, Fields>()
  let id: string | undefined
  for (const record of recordsOf(file)) {
    id ??= stringOf(record.sessionId)
    if (id && isLong) return id
    replay(messages, record)
  }
  return id && [...messages.values()].some(isTurn) ? id : null
}

function isKnown(record: Fields): boolean {
  const isMessage = record.id !== undefined && record.content !== undefined
  return isMessage || ['sessionId', '$set', '$patch', '$rewindTo'].some((key) => key in record)
}

/** For a file with no turn: whether it has a header, and only records of a chat. */
export function isChat(file: string): boolean {
  const records = [...recordsOf(file)]
  return stringOf(records[0]?.sessionId) !== undefined && records.every(isKnown)
}

/** For a chat with no turn: whether its last turn was taken back, and not lost. */
export function wasRewoundToStart(file: string): boolean {
  if (isLegacy(file)) return false
  const lines = [...readJsonLines(file, 0)]
  const last = lines
    .flatMap(({ values }) => values)
    .findLast((record) => record.$rewindTo || isTurn(record))
  return Boolean(last?.$rewindTo) && !lines.some(({ isDamaged }) => isDamaged)
}

/** Whether a resume acts on this record: a message, a checkpoint, a patch or a rewind. */
export function isContext(record: Fields): boolean {
  const isMessage = Boolean(record.id) && (record.type === 'user' || record.type === 'gemini')
  return isMessage || Boolean(record.$rewindTo ?? record.$patch ?? fieldsOf(record.$set).messages)
}

/** Each thing that a message says, with a key that is the same when it is said again. */
function keyedEntries(message: Fields): [string, Entry[]][] {
  const { id, type } = message
  const role = type === 'user' ? 'user' : type === 'gemini' ? 'assistant' : 'note'
  const said = partsOf(message.displayContent ?? message.content)
  const calls = listOf(message.toolCalls).flatMap((call) => [
    { functionCall: call },
    ...partsOf(call.result ?? []).filter((part) => part.functionResponse),
  ])
  return [...said, ...calls].map((part: Fields, index) => {
    const entries = NOT_TYPED.test(stringOf(part.text) ?? '') ? [] : entriesOfPart(role, part)
    const call = fieldsOf(part.functionCall ?? part.functionResponse).id
    return [call ? `${call} ${Boolean(part.functionCall)}` : `${id} ${index}`, entries]
  })
}

function interpret(record: Fields, seen: Set<string>): Reading {
  const entries: Entry[] = []
  const messages = record.id ? [record] : listOf(record.messages)
  for (const [key, said] of messages.flatMap(keyedEntries)) {
    if (!said[0]?.text || seen.has(key)) continue
    seen.add(key)
    entries.push(...said)
  }
  if (record.$rewindTo) entries.push({ role: 'note', text: 'The conversation was rewound here.' })
  const title = stringOf(fieldsOf(record.$set ?? record).summary)
  return {
    entries,
    time: record.timestamp ?? record.lastUpdated,
    ...(title && { facts: { title } }),
  }
}

export function* readChat(file: string, from: number): Generator<Step> {
  const seen = new Set<string>()
  if (isLegacy(file)) {
    const end = statSync(file).size
    if (from >= end) return
    for (const record of recordsOf(file)) yield { position: 0, end, ...interpret(record, seen) }
    return
  }
  for (const record of recordsOf(file, Math.max(0, from - LOOK_BACK_BYTES), from))
    interpret(record, seen)
  yield* readLines(file, from, (record) => interpret(record, seen))
}
