import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createLog } from './log'

test('the log rotates, keeps one older file, and masks secrets', () => {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-log-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const log = createLog(join(folder, 'host.log'))
  for (let line = 0; line < 700; line++) log('ten bytes '.repeat(1000))
  log('failed with sk-mock-0123456789abcdefghij')

  expect(readdirSync(folder)).toEqual(['host.log', 'host.log.1'])
  for (const name of readdirSync(folder))
    expect(statSync(join(folder, name)).size).toBeLessThan(2.1 * 2 ** 20)
  expect(readFileSync(join(folder, 'host.log'), 'utf8')).toMatch(/failed with <secret>\n$/)
})
