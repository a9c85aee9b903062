// Conversations that the real agents have had with no Reprise around.
import { basename, join } from 'node:path'
import { expect } from '@playwright/test'
import { type CoreAgent, DRIVERS } from './agent-driver'
import { filesUnder } from './files'
import type { Machine } from './machine'
import { runProgram } from './reprise'

export function reportedId({ stdout, stderr }: { stdout: string; stderr: string }): string {
  const [, id] = /(?:session_id|thread_id)"?: ?"?([\w-]+)/.exec(stdout + stderr) ?? []
  expect(id, stdout + stderr).toBeDefined()
  return id
}

/** @returns the new session's id */
export async function haveSession(
  machine: Machine,
  agent: CoreAgent,
  prompt: string,
  { cwd = machine.project, env = {} } = {},
): Promise<string> {
  return reportedId(
    await runProgram([...DRIVERS[agent].oneTurn, prompt], { cwd, env: { ...machine.env, ...env } }),
  )
}

/** A session's file, for an agent whose driver has a `transcriptFolder`. */
export function transcriptOf(home: string, session: string): string {
  const files = Object.values(DRIVERS).flatMap(({ transcriptFolder }) =>
    transcriptFolder ? filesUnder(join(home, transcriptFolder)) : [],
  )
  return files.find((file) => basename(file).endsWith(`${session}.jsonl`)) as string
}
