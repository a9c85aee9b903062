// Git and agents that change files, for the tests of tasks.
import { execFileSync } from 'node:child_process'
import { expect } from '@playwright/test'
import { randomId } from '../../src/shared/protocol/pane'
import { DRIVERS } from './agent-driver'
import type { Machine } from './machine'
import type { Reprise } from './reprise'

export const git = ({ env }: Machine, cwd: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'safe.directory=*', ...args], { cwd, env, encoding: 'utf8' })

/** Agents that run shell commands without asking. */
export const UNASKING = {
  claude: { command: 'claude --permission-mode manual --allowedTools Bash' },
  codex: { command: 'codex --sandbox danger-full-access --ask-for-approval never' },
}

/** Starts the host, and an agent that asks nothing. @returns its pane */
export async function openUnasking(reprise: Reprise, agent: string): Promise<string> {
  reprise.writeSettings({ agents: UNASKING })
  await reprise.start()
  await reprise.json('hooks', 'install', agent)
  const pane = await reprise.open(undefined, { agent })
  await reprise.untilReady(pane)
  await reprise.machine.disk?.flush()
  return pane
}

/** Has the model answer a prompt that holds `text` by running a command. */
export function willRun({ model }: Machine, agent: string, text: string, command: string): void {
  // A driver's own input is made to bring on a question.
  const input = agent === 'codex' ? { cmd: command, yield_time_ms: 30_000 } : { command }
  model.callTools(text, [[DRIVERS[agent].shell.tool, input]])
}

export async function takeTurn(reprise: Reprise, pane: string, text: string): Promise<void> {
  const promptId = randomId('q')
  await reprise.call('pane.prompt', { pane, promptId, text })
  const ended = await reprise.call('pane.awaitPrompt', { pane, promptId, timeoutSeconds: 120 })
  expect(ended).toMatchObject({ outcome: 'finished' })
}
