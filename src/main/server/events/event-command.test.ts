import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { EventCommand } from './event-command'

const SLOWLY = { timeout: 20_000 }

function setUp(script, limits = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-events-'))
  const log = join(folder, 'log')
  const settings = { command: ['sh', '-c', script] }
  const notices = []
  const runner = new EventCommand(
    {
      command: () => settings.command,
      environment: async () => ({ PATH: process.env.PATH, LOG: log }),
      warn: (id, message) => notices.push([id, message]),
    },
    { runMs: 20_000, waiting: 10, stopMs: 20_000, ...limits },
  )
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const types = () =>
    readFileSync(log, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).type)
  const add = (...all) => {
    for (const type of all) runner.add({ type })
  }
  return { runner, settings, notices, types, add }
}

test('a failing command gets every event in order, and is told of once', async () => {
  const { runner, settings, notices, types, add } = setUp('cat >>"$LOG"; echo broken >&2; exit 3')
  add('opened', 'turn', 'closed')
  await expect.poll(types, SLOWLY).toEqual(['opened', 'turn', 'closed'])
  settings.command = ['true']
  add('link')
  await runner.stop()
  expect(notices).toEqual([
    ['on-event', expect.stringContaining('It ended with status 3. broken')],
    ['on-event', null],
  ])
})

test('a command that is behind loses statuses first, and that is told', async () => {
  const { runner, notices, types, add } = setUp('cat >>"$LOG"', { waiting: 2 })
  add('opened', 'status', 'turn', 'question')
  await runner.stop()
  expect(types()).toEqual(['turn', 'question'])
  expect(notices).toEqual([['on-event-behind', expect.stringContaining('dropped')]])
})

test.each([
  [['sleep', '600'], 'did not answer in time'],
  [['no-such-program'], 'was not found'],
])('%j is told of', async (command, cause) => {
  const { settings, notices, add } = setUp('', { runMs: 50 })
  settings.command = command
  add('turn')
  await expect.poll(() => notices, SLOWLY).toEqual([['on-event', expect.stringContaining(cause)]])
})
