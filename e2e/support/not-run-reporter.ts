// Ends a run by naming each test that was not run, and why.
import { relative } from 'node:path'
import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter'

export default class NotRunReporter implements Reporter {
  private readonly testsByReason = new Map<string, string[]>()

  onTestEnd({ annotations, location, title }: TestCase, { status }: TestResult): void {
    if (status !== 'skipped') return
    const reason = annotations.find(({ type }) => type === 'skip')?.description
    if (!reason) return
    const name = `${relative(process.cwd(), location.file)}:${location.line} › ${title}`
    this.testsByReason.set(reason, [...(this.testsByReason.get(reason) ?? []), name])
  }

  onEnd(): void {
    for (const [reason, tests] of this.testsByReason) {
      const list = tests.sort().map((name) => `  ${name}\n`)
      console.log(`\nNot run (${tests.length}):\n${list.join('')}\n${reason}`)
    }
  }
}
