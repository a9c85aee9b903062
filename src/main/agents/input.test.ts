// `fixtures/screens.jsonl` has the rows around the cursor, captured from each real agent.
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { Screen } from './input-contract'
import { AGENTS } from './registry'

function screensOf(agent: string) {
  const text = readFileSync(new URL(`${agent}/fixtures/screens.jsonl`, import.meta.url), 'utf8')
  return text
    .trim()
    .split('\n')
    .map((line) => {
      const { title, input, ...screen } = JSON.parse(line)
      const strongRows = screen.rows.map((row: string, at: number) => screen.strongRows[at] ?? row)
      return { title, input, screen: { ...screen, strongRows } as Screen }
    })
}

const plain = (rows: string[], row: number, column: number): Screen => ({
  rows,
  strongRows: rows,
  cursor: { row, column, isVisible: true },
  takesPaste: true,
})

describe.each(Object.values(AGENTS).filter(({ readInput }) => readInput))('$name', (agent) => {
  const read = (screen: Screen) => agent.readInput?.(screen)
  const captured = screensOf(agent.id)
  const empty = captured.filter(({ input }) => input === 'empty').map(({ screen }) => screen)

  // "other" is a screen with no input, which is either known as a dialog or not known.
  test.each(captured)('$title: $input', ({ screen, input }) => {
    expect(input === 'other' ? ['dialog', null] : [input]).toContain(read(screen))
  })

  test('a saved screen above an agent that has not drawn is not an input', () => {
    expect(empty).not.toEqual([])
    for (const { rows, strongRows, cursor } of empty) {
      for (const column of [0, cursor.column]) {
        const below = plain([...rows, '', ''], rows.length + 1, column)
        expect(read({ ...below, strongRows: [...strongRows, '', ''] })).not.toBe('empty')
      }
      expect(read({ rows, strongRows, cursor, takesPaste: false })).toBeNull()
    }
  })

  test('an input with any text at the cursor is not empty', () => {
    const texts = fc.string({ unit: 'grapheme-ascii' }).filter((text) => text.trim() !== '')
    fc.assert(
      fc.property(fc.constantFrom(...empty), texts, (screen, text) => {
        const { row, column } = screen.cursor
        const typed = (screen.rows[row] ?? '').slice(0, column).padEnd(column) + text
        const [rows, strongRows] = [
          screen.rows.with(row, typed),
          screen.strongRows.with(row, typed),
        ]
        expect(read({ ...screen, rows, strongRows })).not.toBe('empty')
      }),
      { seed: 1 },
    )
  })

  test("a shell's prompt is not an input", () => {
    for (const prompt of ['❯', '>', '›', '$', 'project ❯'])
      expect(read(plain(['~/project', prompt, '', ''], 1, prompt.length + 1))).not.toBe('empty')
    expect(read(plain(['❯ remember walrus', 'noted walrus', '❯', ''], 2, 2))).toBeNull()
  })
})

test("Letta's hint in an empty input is no draft", () => {
  const rows = ['────', '› Try "help me understand this codebase"', '────', 'footer', '']
  const screen = { ...plain(rows, 4, 0), cursor: { row: 4, column: 0, isVisible: false } }
  expect(AGENTS.letta.readInput?.(screen)).toBe('empty')
})
