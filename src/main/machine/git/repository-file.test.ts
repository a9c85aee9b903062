import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { layoutIn, setUpIn } from './repository-file'

const root = mkdtempSync(join(tmpdir(), 'reprise-layout-'))
afterAll(() => rmSync(root, { recursive: true }))
const write = (layout) =>
  writeFileSync(join(root, '.reprise.json'), JSON.stringify({ setup: 'make', layout }))

test('a command becomes words, in a folder of the repository', () => {
  write([{}, { command: "npm run 'dev server'", cwd: 'web', split: 'below' }])
  expect(layoutIn(root)).toMatchObject([
    { cwd: root },
    { argv: ['npm', 'run', 'dev server'], cwd: join(root, 'web'), split: 'column' },
  ])
})

test('an unknown agent or a missing folder is named before anything is approved', () => {
  write([{ agent: 'claude' }, { agent: 'clod' }, { cwd: 'gone' }])
  expect(layoutIn(root).map(({ problem }) => problem)).toEqual([
    undefined,
    'Reprise knows no such agent.',
    'There is no such folder.',
  ])
})

test.each([
  [[{ cwd: 'web/../..' }], 'inside the repository'],
  [[{ cwd: '/etc' }], 'inside the repository'],
  [[{ command: 'make | tee log' }], 'one command'],
  [[{ agent: 'claude', command: 'make' }], 'not both'],
  [[{ comand: 'make' }], 'comand'],
  [Array(25).fill({}), '24'],
])('%j is refused, and the set-up command is still read', (layout, cause) => {
  write(layout)
  expect(() => layoutIn(root)).toThrow(cause)
  expect(setUpIn(root)).toBe('make')
})
