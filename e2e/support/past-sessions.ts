// Conversations that the real agents have had with no Reprise around.
import { randomUUID } from 'node:crypto'
import { appendFileSync, readFileSync, statSync } from 'node:fs'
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

/** Pads a Claude Code transcript with side chains, which it loads but does not send to the model. */
export function growTranscript(file: string, bytes: number, lastWords = ''): void {
  const lines = readFileSync(file, 'utf8').trim().split('\n')
  const prompt = lines.map((line) => JSON.parse(line)).find(({ type }) => type === 'user')
  const append = (content: string) => {
    const line = {
      ...prompt,
      uuid: randomUUID(),
      isSidechain: true,
      message: { role: 'user', content },
    }
    appendFileSync(file, `${JSON.stringify(line)}\n`)
  }
  while (statSync(file).size < bytes) append('padding '.repeat(32_000))
  if (lastWords) append(lastWords)
}
