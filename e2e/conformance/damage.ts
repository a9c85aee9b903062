// Takes the last turn out of an agent's store, as a power cut does to writes that were not synced.
import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { readIfPresent } from '../../src/main/base/files'
import type { AgentDriver } from '../support/agent-driver'
import { filesHolding } from '../support/files'

/** Cuts each log in the middle of the first line that has the prompt. */
function cutTails(home: string, prompt: string): void {
  const logs = filesHolding(home, prompt).filter((file) => file.endsWith('.jsonl'))
  expect(logs).not.toEqual([])
  for (const log of logs) truncateSync(log, readFileSync(log).indexOf(prompt))
}

/** Notes a database and its log as they are now. @returns a function that puts them back */
function rollBackTo(database: string): () => void {
  const saved = [database, `${database}-wal`].map((file) => ({ file, bytes: readIfPresent(file) }))
  return () => {
    for (const { file, bytes } of saved) writeFileSync(file, bytes ?? '')
    rmSync(`${database}-shm`, { force: true })
  }
}

/**
 * Call while the agent is idle, before the turn.
 * @returns a function that loses the turn, for when the machine is off
 */
export function prepareLoss({ database }: AgentDriver, home: string, prompt: string): () => void {
  return database ? rollBackTo(join(home, database)) : () => cutTails(home, prompt)
}
