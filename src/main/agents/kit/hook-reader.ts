// Turns an agent's hook payloads into `AgentEvent`s, from a table of its events and fields.
import type { AgentEvent, AgentStatus } from '../descriptor'
import { type FailureFacts, failureFrom } from './failures'
import { type Fields, fieldsOf, stringOf } from './loose-json'
import { ask, type QuestionParts } from './questions'
import { UUID } from './session-ids'

/** What a payload says about its session. */
export type Meaning = Omit<AgentEvent, 'session'>

/** A payload's string fields. A field of any other type counts as absent. */
export type TextFields = Partial<Record<string, string>>

/** Null ignores the payload. */
export type EventRule = (text: TextFields, payload: Fields) => Meaning | null

export interface HookTable {
  /** The events that Reprise listens to, by the agent's names for them. */
  events: Record<string, Meaning | EventRule>
  /** The agent's names for a payload's fields. */
  fields?: {
    /** Names the event. The default is `hook_event_name`. */
    event?: string
    /** Each spelling of the session id's field. The default is `session_id`. */
    session?: string[]
    /** Is set only in a subagent's payloads, which are ignored. */
    subagent?: string
    /** Holds the session's title, in any event. */
    title?: string
    /** Holds what the user typed, in any event. */
    prompt?: string
    /** A payload without a string in each of these fields is ignored. */
    required?: string[]
  }
  /** What a session's id looks like. The default is a UUID. */
  sessionId?: RegExp
  /** The value of `permission_mode` under which the agent skips its permission prompts. */
  bypassMode?: string
  /** Ignores payloads that no single field marks. It must not read the disk. */
  isIgnored?(text: TextFields): boolean
  /** The store that holds the session, if the payload shows it. */
  storeIn?(text: TextFields): string | null
  /** The folder to which the agent has moved the session, such as a worktree of its own. */
  folderIn?(text: TextFields, payload: Fields, meaning: Meaning): string | undefined
}

export interface HookReader {
  /** The events to install hooks for. */
  names: string[]
  read(payload: unknown): AgentEvent | null
  /** Reads only the payloads that the `subagent` field marks. */
  readOfSubagent(payload: unknown): AgentEvent | null
}

export function textFieldsOf(payload: Fields): TextFields {
  const isText = (field: [string, unknown]): field is [string, string] =>
    typeof field[1] === 'string'
  return Object.fromEntries(Object.entries(payload).filter(isText))
}

/** Null unless every spelling that the payload has holds a well-formed id. */
function sessionIdIn(payload: Fields, { fields, sessionId = UUID }: HookTable): string | null {
  const spellings = fields?.session ?? ['session_id']
  const ids = spellings.map((name) => payload[name]).filter((id) => id !== undefined)
  const isId = (id: unknown): id is string => typeof id === 'string' && sessionId.test(id)
  return ids.every(isId) ? (ids[0] ?? null) : null
}

export function hookReader(table: HookTable): HookReader {
  const { fields = {}, bypassMode } = table
  const rules = new Map(Object.entries(table.events))

  function read(input: unknown, isOfSubagent: boolean): AgentEvent | null {
    const payload = fieldsOf(input)
    const text = textFieldsOf(payload)
    const id = sessionIdIn(payload, table)
    if (id === null || Boolean(fields.subagent && payload[fields.subagent]) !== isOfSubagent)
      return null
    if (fields.required?.some((name) => text[name] === undefined)) return null
    const rule = rules.get(text[fields.event ?? 'hook_event_name'] ?? '')
    const meaning = typeof rule === 'function' ? rule(text, payload) : rule
    if (!meaning || table.isIgnored?.(text)) return null

    const title = fields.title && text[fields.title]
    const prompt = fields.prompt && text[fields.prompt]
    const cwd = table.folderIn?.(text, payload, meaning)
    const mode = bypassMode && text.permission_mode
    return {
      session: { id, store: table.storeIn?.(text) ?? null },
      ...meaning,
      ...(title && { title }),
      ...(prompt && { prompt }),
      ...(cwd && { cwd }),
      ...(mode && { bypassesPermissions: mode === bypassMode }),
    }
  }
  return {
    names: [...rules.keys()],
    read: (payload) => read(payload, false),
    readOfSubagent: (payload) => read(payload, true),
  }
}

export const WORKING: Meaning = { status: 'working' }
export const WAITING: Meaning = { status: 'waiting' }
export const IDLE: Meaning = { status: 'idle' }
export const FINISHED: Meaning = { ...IDLE, outcome: 'finished' }
export const FAILED: Meaning = { ...IDLE, outcome: 'failed' }
export const INTERRUPTED: Meaning = { ...IDLE, outcome: 'interrupted' }

/** A failed turn, with the agent's words for the cause. */
export function failed(said: unknown, facts?: FailureFacts): Meaning {
  const failure = failureFrom(said, facts)
  return { ...FAILED, ...(failure && { failure }) }
}

export function asking(parts: QuestionParts): Meaning {
  return { ...WAITING, question: ask(parts) }
}

/** A finished turn, with its last message. */
export function answered(answer: string | undefined): Meaning {
  return { ...FINISHED, ...(answer ? { answer } : { isAnswerless: true }) }
}

/** For Reprise's own plugins, which name the outcome. Those of 0.1.0 do not. */
export function ended({ outcome, error }: TextFields): Meaning {
  if (outcome === 'failed') return failed(error)
  return [FINISHED, INTERRUPTED].find((end) => end.outcome === outcome) ?? IDLE
}

/** The user has sent a prompt, so this session is on screen and has a turn. */
export function prompted(prompt?: string): Meaning {
  const meaning = { claim: 'prompt', hadTurn: true, startsTurn: true, ...WORKING }
  return { ...meaning, ...(prompt && { prompt }) }
}

/** For a `SessionStart` that comes once the agent takes keys, and again after compaction. */
export function startedAndReady({ source = 'startup' }: TextFields): Meaning {
  return {
    claim: source,
    // Compaction can come in the middle of a turn.
    ...(source !== 'compact' && IDLE),
    ...(['resume', 'compact'].includes(source) && { hadTurn: true }),
  }
}

/**
 * For a `Notification`: the status by `notification_type`. Other types are ignored.
 * @param questionIn for an agent that says more of a question than its `message`
 */
export function notifications(
  statuses: Record<string, AgentStatus>,
  questionIn?: (payload: Fields) => QuestionParts | null,
): EventRule {
  return ({ notification_type: type = '' }, payload) => {
    if (!Object.hasOwn(statuses, type)) return null
    const summary = stringOf(payload.message)?.trim()
    const question = questionIn?.(payload) ?? (summary && { summary })
    return statuses[type] === 'waiting' && question ? asking(question) : { status: statuses[type] }
  }
}
