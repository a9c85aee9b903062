import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { lessCached, tokensInLines } from './token-counts'

const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('')

function transcript(text) {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const file = join(folder, 'session.jsonl')
  writeFileSync(file, text)
  return { file, count: () => tokensInLines(file, (line) => line) }
}

test('a message that is written twice counts once, and bad counts and lines count as none', () => {
  const { count } = transcript(
    `${lines({ id: 'a', input: 5, output: 1 }, { id: 'a', input: 5, output: 7 })}{"cut\n` +
      lines({ input: 10, output: -3, cacheRead: '9' }, { input: 10, cacheWrite: 2 }),
  )
  expect(count()).toEqual({ input: 25, output: 7, cacheRead: 0, cacheWrite: 2 })
})

test('a transcript is counted on as it grows, and anew once it has been rewritten', () => {
  const { file, count } = transcript(`${lines({ input: 1 })}{"input":`)
  expect(count().input).toBe(1)
  appendFileSync(file, `2}\n${lines({ input: 4 })}`)
  expect([count().input, count().input]).toEqual([7, 7])
  writeFileSync(file, lines({ input: 8 }))
  expect(count().input).toBe(8)
})

test('a provider that reports no usage gives no count, rather than zero', () => {
  expect(transcript(lines({ input: 0, output: 0 })).count()).toBeNull()
  expect([lessCached(10, 3, undefined), lessCached(1, 3)]).toEqual([7, 0])
})
