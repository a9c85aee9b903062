// Turns the suite's results into the table in docs/agents.md.
import { readFileSync, writeFileSync } from 'node:fs'
import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter'
import { AGENTS } from '../../src/main/agents/registry'
import { NOT_RUN_HERE } from './not-run-here'

const PAGE = new URL('../../docs/agents.md', import.meta.url)
const TABLE = /^\| agent +\| version.*\n(\|.*\n)+/m
const CASES = [
  'menu',
  'hand',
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
]

function markdown(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)))
  const line = (cells: string[]) =>
    `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |\n`
  return [rows[0], widths.map((width) => '-'.repeat(width)), ...rows.slice(1)].map(line).join('')
}

export default class SupportTable implements Reporter {
  private readonly runs = new Map<string, { version: string; passed: Set<string> }>()

  onTestEnd(test: TestCase, { steps, annotations }: TestResult): void {
    const agent = test.parent.title
    const run = this.runs.get(agent) ?? { version: 'unknown', passed: new Set() }
    run.version = annotations.find(({ type }) => type === 'version')?.description ?? run.version
    for (const { title, error } of steps) if (!error) run.passed.add(title)
    this.runs.set(agent, run)
  }

  onEnd(): void {
    const rows = Object.values(AGENTS).flatMap(({ id, name, fork, withPrompt }) => {
      const link = `[${name}](agents/${id}.md)`
      const run = this.runs.get(id)
      if (!run) return id in NOT_RUN_HERE ? [[link, ...NOT_RUN_HERE[id]]] : []
      const optional = [...(fork ? ['fork'] : []), ...(withPrompt ? ['prompt'] : [])]
      const cases = [...CASES, ...optional]
      const failed = cases.filter((one) => !run.passed.has(one))
      const ran =
        failed.length > 0
          ? `**not passed:** ${failed.join(', ')}`
          : ['every case', ...optional].join(', ')
      return [[link, run.version, ran, 'nothing']]
    })
    const table = markdown([
      ['agent', 'version', 'run against the real program', 'from documentation alone'],
      ...rows,
    ])
    console.log(`\n${table}`)
    const isWhole = rows.length === Object.keys(AGENTS).length
    if (isWhole && !process.env.REPRISE_LATEST_AGENTS)
      writeFileSync(
        PAGE,
        readFileSync(PAGE, 'utf8').replace(TABLE, () => table),
      )
  }
}
