// What the selftest and its stand-in agent agree on.
import { join } from 'node:path'

/**
 * Holds the scratch folder. It also marks every process that the selftest has led to, and makes the
 * shell integration read that folder's `started` script. In capitals, as Windows would make it.
 */
export const SCRATCH_VARIABLE = '__REPRISE_SELFTEST'

/** One line of a conversation's transcript. */
export type Entry =
  | { kind: 'started'; pid: number; cwd: string }
  /** `earlier` has the prompts that the agent had in mind when it answered. */
  | { kind: 'turn'; prompt: string; earlier: string[] }
  /** It was asked to stop, and had the time to write this. */
  | { kind: 'stopped' }

export function sessionsFolder(scratch: string): string {
  return join(scratch, 'sessions')
}

export function transcriptFile(scratch: string, sessionId: string): string {
  return join(sessionsFolder(scratch), `${sessionId}.jsonl`)
}

/** Leaves out a last line that is still being written. */
export function parseTranscript(text: string): Entry[] {
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))
}
