// A real agent's session that has been made long behind its back. The agent itself stays idle, so
// that a turn's time is Reprise's alone: the records and the hooks come from here.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { CoreAgent } from '../../e2e/support/agent-driver'
import { filesHolding } from '../../e2e/support/files'
import { credentialsOf } from '../../e2e/support/hook-caller'
import { transcriptOf } from '../../e2e/support/past-sessions'
import { processesOf } from '../../e2e/support/processes'
import type { Reprise } from '../../e2e/support/reprise'
import { timed } from './figures'
import { claudeLines, codexLines, hermesMessages, runInHermesStore, type Turn } from './sessions'

const TURN_BYTES = 10_000
/** The host takes a pane's hooks from one of its processes only. */
const CALLS_HOOKS: Record<CoreAgent, RegExp> = {
  hermes: /-m tui_gateway\.entry/,
  claude: /^\S*claude\S*( |$)/,
  codex: /^\S*\/codex( |$)/,
}

interface Store {
  append(turns: Turn[]): unknown
  /** The payloads of the hooks that start and end a turn. */
  hooks(prompt: string): object[]
}

function storeOf(agent: CoreAgent, { machine: { home, project } }: Reprise, id: string): Store {
  if (agent === 'hermes') {
    const session = { session_id: id, home: join(home, '.hermes') }
    return {
      append: (turns) => runInHermesStore(home, hermesMessages(turns, id)),
      hooks: (prompt) => [
        { ...session, event: 'prompt', prompt },
        { ...session, event: 'idle', outcome: 'finished' },
      ],
    }
  }
  const session = { session_id: id, transcript_path: transcriptOf(home, id) }
  const linesOf = agent === 'claude' ? claudeLines : codexLines
  return {
    append: (turns) => appendFileSync(session.transcript_path, linesOf(turns, project, id)),
    hooks: (prompt) => [
      { ...session, hook_event_name: 'UserPromptSubmit', prompt },
      { ...session, hook_event_name: 'Stop' },
    ],
  }
}

export interface LongSession {
  /** @returns the milliseconds from the turn's last hook until it is synced, copied and marked */
  keepTurn(): Promise<number>
  /** Waits until the copy has the last turn, since `pane turns` waits for five seconds at most. */
  untilCopied(): Promise<void>
}

export async function openLongSession(
  reprise: Reprise,
  agent: CoreAgent,
  megabytes: number,
): Promise<LongSession> {
  await reprise.start()
  await reprise.call('hooks.install', { agent })
  const pane = await reprise.open(undefined, { agent })
  const store = storeOf(agent, reprise, await reprise.remember(pane, 'walrus'))
  const { post } = await credentialsOf(reprise, pane)
  const processes = await processesOf(reprise.machine.home)
  const caller = processes.findLast(({ argv }) => CALLS_HOOKS[agent].test(argv.join(' ')))
  const headers = { 'x-reprise-pid': String(caller.pid) }
  let taken = 0
  const nextTurn = (): Turn => ({
    prompt: `Take step ${++taken}.`,
    result: 'word '.repeat(TURN_BYTES / 5),
    answer: `Step ${taken} is done.`,
    at: Date.now(),
  })
  await store.append(Array.from({ length: (megabytes * 1e6) / TURN_BYTES }, nextTurn))

  return {
    async keepTurn() {
      const turn = nextTurn()
      const [start, end] = store.hooks(turn.prompt).map((payload) => JSON.stringify(payload))
      await post(start, headers)
      await store.append([turn])
      return timed(async () => {
        await post(end, headers)
        const ledger = await reprise.call('pane.turns', { pane })
        expect(ledger.at(-1)).toMatchObject({ prompt: turn.prompt, outcome: 'finished' })
      })
    },
    async untilCopied() {
      const isWhole = (file: string): boolean => !file.includes('.part')
      const holders = (): string[] =>
        filesHolding(reprise.paths.kept, `Step ${taken} is done.`).filter(isWhole)
      await expect.poll(holders, { intervals: [1000] }).not.toEqual([])
    },
  }
}
