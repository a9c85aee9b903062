// A new thread with the start of another, in one rollout that builds on no other file. Codex adds
// the thread to its databases as it resumes it.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { CopyRequest, TurnToFind } from '../history-contract'
import { type Fields, fieldsOf, stringOf } from '../kit/loose-json'
import { allLines, writeTranscript } from '../kit/transcript-files'
import { findTurn } from '../kit/turn-end'
import { lineageOf } from './lineage'
import { type Rollout, RolloutFinder } from './rollouts'
import { interpret } from './transcript'

const isHeader = ({ type }: Fields): boolean => type === 'session_meta'
const kindOf = ({ payload }: Fields): unknown => fieldsOf(payload).type

/** A UUID of version 7, which begins with the time. */
function newThreadId(now: Date): string {
  const time = now.getTime().toString(16).padStart(12, '0')
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`
}

/** Codex names both the folder and the file by the local time. */
function rolloutFile(store: string, id: string, now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString()
  const name = `rollout-${local.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`
  return join(store, 'sessions', ...local.slice(0, 10).split('-'), name)
}

/** Null if a resume of this rollout would not have the turn. */
function linesUpTo(finder: RolloutFinder, rollout: Rollout, turn: TurnToFind): Fields[] | null {
  const { links, lost } = lineageOf(finder, rollout)
  const lines = links.flatMap(({ file, end }) => allLines(file, end))
  const found = lost ? null : findTurn(lines.map(interpret), turn)
  if (!found) return null
  // A turn's settings, and its prompt for the model, are written before the line that shows its prompt.
  const next = lines.findIndex((line, at) => at > found.start && kindOf(line) === 'task_started')
  const kept = lines.slice(0, next < 0 ? found.end : Math.min(next, found.end))
  while (kept.length > found.start + 1 && fieldsOf(kept.at(-1)?.payload).role === 'user') kept.pop()
  return kept
}

function replaced(line: Fields, pairs: [from: string, to: string][]): Fields {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1)
  const replace = (json: string, [from, to]: [string, string]): string =>
    from ? json.replaceAll(inJson(from), () => inJson(to)) : json
  return JSON.parse(pairs.reduce(replace, JSON.stringify(line)))
}

export function copyUpTo({ session, lastTurn, cwd, note }: CopyRequest): string | null {
  const finder = new RolloutFinder(session.store)
  // An older rollout has the turns that the user has since taken back in Codex itself.
  for (const rollout of finder.ofThread(session.id).toReversed()) {
    const lines = linesUpTo(finder, rollout, lastTurn)
    const [header] = allLines(rollout.file, 1)
    if (!lines || !header) continue

    const now = new Date()
    const id = newThreadId(now)
    const threads = lines
      .filter(isHeader)
      .map((line): [string, string] => [stringOf(fieldsOf(line.payload).id) ?? '', id])
    const facts = Object.entries(fieldsOf(header.payload)).filter(
      ([name]) => !/^(history_base|forked_from|git$)/.test(name),
    )
    const roots = fieldsOf(header.payload).runtime_workspace_roots && {
      runtime_workspace_roots: [cwd],
    }
    const payload = {
      ...Object.fromEntries(facts),
      ...(roots ?? {}),
      cwd,
      timestamp: now.toISOString(),
    }
    // A resume takes the folders that the sandbox may write to from these settings.
    const moved = (line: Fields): [string, string][] =>
      kindOf(line) === 'thread_settings_applied'
        ? [[stringOf(fieldsOf(fieldsOf(line.payload).thread_settings).cwd) ?? '', cwd]]
        : []
    const told = {
      timestamp: lines.at(-1)?.timestamp,
      type: 'response_item',
      payload: {
        type: 'message',
        role: 'developer',
        content: [{ type: 'input_text', text: note }],
      },
    }
    const copied = [{ ...header, payload }, ...lines.filter((line) => !isHeader(line)), told].map(
      (line, ordinal) => ({
        ...replaced(line, [...threads, ...moved(line)]),
        ...('ordinal' in header && { ordinal }),
      }),
    )
    writeTranscript(rolloutFile(session.store, id, now), copied)
    return id
  }
  return null
}
