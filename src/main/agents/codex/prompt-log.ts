// Codex's interface adds each prompt to `history.jsonl`, with its session. The line does not name
// the process, so it counts only if that prompt was entered in the process's terminal just then.
import { join } from 'node:path'
import * as z from 'zod'
import type { TerminalClues } from '../history-contract'
import { unlessMissing } from '../kit/files'
import { lastEntries } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'
import { ROUNDING_MS } from '../kit/times'

/** A prompt waits for Codex's start. */
const LOGGED_WITHIN_MS = 10_000
/** A prompt that only resembles the keys must follow them more closely. */
const EDITED_WITHIN_MS = 2000
const SHORTEST_WORD = 3
/** The same prompt, entered in another terminal at the same moment, has been logged by then. */
const RIVALS_WITHIN_MS = 700

const LoggedPrompt = z.object({
  session_id: z.string().regex(UUID),
  ts: z.number(),
  text: z.string(),
})

const squeezed = (text: string): string => text.replace(/\s/g, '')

/** Edits and completions change a prompt, but leave at least half of what was typed in whole words. */
function resembles(text: string, keys: string): boolean {
  const words = keys.split(/\s+/).filter((word) => word.length >= SHORTEST_WORD)
  const found = words.filter((word) => text.includes(word)).join('')
  return found !== '' && found.length * 2 >= squeezed(keys).length
}

export interface Prompted {
  id: string
  /** `id` is the known session, and the last prompt seems to have gone to another. */
  wasLeft?: boolean
}

/** The session that took the terminal's last prompt, or else the known one. Null when in doubt. */
export function sessionPromptedIn(
  store: string,
  args: string[],
  { entered, known, wasLeft, startedAt, taken }: TerminalClues,
): Prompted | null {
  // A first prompt can be an argument.
  const { line, at } = entered ?? { line: null, at: startedAt }
  if (line?.startsWith('/') || line?.startsWith('!')) return known ? { id: known, wasLeft } : null
  const log = unlessMissing(() => lastEntries(join(store, 'history.jsonl'), LoggedPrompt)) ?? []
  const sameMoment = log.filter(
    ({ ts, session_id }) =>
      ts * 1000 > at - ROUNDING_MS &&
      ts * 1000 < at + LOGGED_WITHIN_MS &&
      !taken.includes(session_id),
  )
  const exact = sameMoment.filter(({ text }) =>
    line ? squeezed(text).startsWith(squeezed(line)) : args.includes(text),
  )
  const edited = sameMoment.filter(
    ({ text, ts }) => line && ts * 1000 < at + EDITED_WITHIN_MS && resembles(text, line),
  )
  const sameText = exact.length > 0 ? exact : edited
  // A prompt that was recalled or rewritten is unlike the keys, and can only bear out a known session.
  const bearsOutKnown = (sameText.length > 0 ? sameText : sameMoment).some(
    ({ session_id }) => session_id === known,
  )
  if (known && bearsOutKnown) return { id: known }
  if (Date.now() - at < RIVALS_WITHIN_MS) return null
  const [id, rival] = new Set(sameText.map(({ session_id }) => session_id))
  if (id && !rival) return { id }
  if (!known || line === null) return null
  if (sameMoment.length > 0) return { id: known, wasLeft: true }
  // A bare Enter that Codex did not log answered a dialog.
  return line === '' ? { id: known, wasLeft } : null
}
