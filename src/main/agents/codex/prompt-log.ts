// Codex's interface adds each prompt to `history.jsonl`, with its session. The line does not name
// the process, so it counts only if that very prompt was entered in the process's terminal just then.
import { join } from 'node:path'
import * as z from 'zod'
import type { TerminalClues } from '../history-contract'
import { unlessMissing } from '../kit/files'
import { lastEntries } from '../kit/json-lines'
import { UUID } from '../kit/session-ids'

/** The log has whole seconds. */
const ROUNDING_MS = 1000
/** A prompt waits for Codex's start. */
const LOGGED_WITHIN_MS = 10_000
/** The same prompt, entered in another terminal at the same moment, has been logged by then. */
const RIVALS_WITHIN_MS = 700

const LoggedPrompt = z.object({
  session_id: z.string().regex(UUID),
  ts: z.number(),
  text: z.string(),
})

const squeezed = (text: string): string => text.replace(/\s/g, '')

/** The session that took the terminal's last prompt, or else the known one. Null when in doubt. */
export function sessionPromptedIn(
  store: string,
  args: string[],
  { entered, known, startedAt, taken }: TerminalClues,
): string | null {
  // A first prompt can be an argument.
  const { line, at } = entered ?? { line: null, at: startedAt }
  if (line?.startsWith('/') || line?.startsWith('!')) return known
  const log = unlessMissing(() => lastEntries(join(store, 'history.jsonl'), LoggedPrompt)) ?? []
  const sameMoment = log.filter(
    ({ ts, session_id }) =>
      ts * 1000 > at - ROUNDING_MS &&
      ts * 1000 < at + LOGGED_WITHIN_MS &&
      !taken.includes(session_id),
  )
  const sameText = sameMoment.filter(({ text }) =>
    line === null ? args.includes(text) : squeezed(text).startsWith(squeezed(line)),
  )
  // A prompt that was edited or recalled differs from the keys, and can only bear out a known session.
  const bearsOutKnown = (sameText.length > 0 ? sameText : sameMoment).some(
    ({ session_id }) => session_id === known,
  )
  if (bearsOutKnown) return known
  const [id = null, rival] = new Set(sameText.map(({ session_id }) => session_id))
  return rival || Date.now() - at < RIVALS_WITHIN_MS ? null : id
}
