// Turns the suite's results into the table in docs/agents.md.
import { readFileSync, writeFileSync } from 'node:fs'
import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter'
import type { AgentDescriptor } from '../../src/main/agents/descriptor'
import { AGENTS } from '../../src/main/agents/registry'
import { DRIVERS } from '../support/agent-driver'
import { NOT_RUN_HERE } from './not-run-here'

const PAGE = new URL('../../docs/agents.md', import.meta.url)
const TABLE = /^\| agent +\| version.*\n(\|.*\n)+/m
const CASES = [
  'menu',
  'hand',
  'path',
  'id',
  'status',
  'new',
  'nested',
  'reboot',
  'quit',
  'missing',
  'history',
  'ask',
  'unhook',
  'lines',
  'ledger',
  'power',
  'mend',
  'partial',
  'rewind',
  'compact',
  'prompts',
  'failures',
  'longest',
  'move',
]

const HEADINGS = ['agent', 'version', 'run against the real program', 'from documentation alone']
const NOT_PASSED = '**not passed:** '
const REWIND_NOTES = {
  'with-next-turn': 'it saves a rewind only with the next turn',
  never: 'it does not save a rewind',
}

interface Run {
  version?: string
  passed: Set<string>
  hasFailed: boolean
}

function moveNote(moving: AgentDescriptor['moving']): string | null {
  if (typeof moving !== 'object') return 'it cannot be moved to another host'
  return moving.tell ? null : 'after a move, its model is not told of the new folder'
}

/** A run of some of the tests, as with `--last-failed`, leaves the other results as they were. */
function rowOf({ id, name, fork, moving }: AgentDescriptor, run: Run | undefined, page: string) {
  const link = `[${name}](agents/${id}.md)`
  if (id in NOT_RUN_HERE) {
    const [version, ran, documented] = NOT_RUN_HERE[id]
    return [link, version, [ran, moveNote(moving)].filter(Boolean).join('; '), documented]
  }
  const before = page.split('\n').find((line) => line.startsWith(`| ${link}`))
  const [, , version = 'unknown', result = ''] = before?.split('|').map((cell) => cell.trim()) ?? []
  const failedBefore = result.startsWith(NOT_PASSED)
    ? result.slice(NOT_PASSED.length).split(';')[0].split(', ')
    : []
  const stands = (one: string) => before && !run?.hasFailed && !failedBefore.includes(one)
  const optional = fork ? ['fork'] : []
  const { rewind, savesRewind, ignoresSigterm } = DRIVERS[id]
  const cases = CASES.filter((one) => one !== 'rewind' || rewind)
  const failed = [...cases, ...optional].filter((one) => !run?.passed.has(one) && !stands(one))
  const all = rewind ? 'every case' : 'every case but rewind'
  const ran = failed.length > 0 ? NOT_PASSED + failed.join(', ') : [all, ...optional].join(', ')
  const rewindNote = rewind ? savesRewind && REWIND_NOTES[savesRewind] : 'it has no rewind'
  const notes = [
    rewindNote,
    ignoresSigterm && 'it ignores SIGTERM, so quit uses SIGHUP',
    moveNote(moving),
  ]
  return [link, run?.version ?? version, [ran, ...notes].filter(Boolean).join('; '), 'nothing']
}

export default class SupportTable implements Reporter {
  private readonly runs = new Map<string, Run>()

  onTestEnd(test: TestCase, { steps, annotations, status }: TestResult): void {
    const agent = test.titlePath().find((title) => title in AGENTS) ?? ''
    const run = this.runs.get(agent) ?? { passed: new Set(), hasFailed: false }
    run.version ??= annotations.find(({ type }) => type === 'version')?.description
    run.hasFailed ||= status !== 'passed'
    for (const { title, error } of steps) if (!error) run.passed.add(title)
    this.runs.set(agent, run)
  }

  onEnd(): void {
    const page = readFileSync(PAGE, 'utf8')
    const rows = Object.values(AGENTS).map((agent) => rowOf(agent, this.runs.get(agent.id), page))
    const table = [HEADINGS, HEADINGS.map(() => '---'), ...rows]
      .map((cells) => `| ${cells.join(' | ')} |\n`)
      .join('')
    console.log(`\n${table}`)
    if (!process.env.REPRISE_LATEST_AGENTS)
      writeFileSync(
        PAGE,
        page.replace(TABLE, () => table),
      )
  }
}
