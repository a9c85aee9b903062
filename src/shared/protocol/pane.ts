// A pane as clients see it. pane-schemas.ts describes each field.
import type * as z from 'zod'
import type * as schemas from './pane-schemas'

export type PaneId = string
export type Pane = z.infer<typeof schemas.paneSchema>
export type PaneStatus = Pane['status']
export type PaneRestore = Pane['restore']
export type PaneReadiness = Pane['readiness']
export type RestoreState = PaneRestore['state']
export type BlockedReason = z.infer<typeof schemas.blockedReasonSchema>
export type PaneAction = z.infer<typeof schemas.paneActionSchema>
export type TurnOutcome = (typeof schemas.TURN_OUTCOMES)[number]
export type Turn = z.infer<typeof schemas.turnSchema>
export type TurnFailure = z.infer<typeof schemas.failureSchema>
export type Question = z.infer<typeof schemas.questionSchema>
export type Tokens = z.infer<typeof schemas.tokensSchema>
export type SessionChange = z.infer<typeof schemas.sessionChangeSchema>

const ID_ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz'

/** The requester makes ids, so that repeating a request is harmless. */
export function randomId(kind: 'p' | 't' | 'w' | 's' | 'l' | 'q' | 'c' | 'm' | 'd'): string {
  const bytes = crypto.getRandomValues(new Uint8Array(13))
  return `${kind}_${Array.from(bytes, (byte) => ID_ALPHABET[byte % ID_ALPHABET.length]).join('')}`
}
