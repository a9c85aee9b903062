import { expect, test } from 'vitest'
import { World } from './test-support/world'

function shellPane(start = null) {
  const world = new World()
  world.ask({ kind: 'first-start', start })
  world.settle()
  if (!start) prompt(world, 0)
  return world
}

function prompt(world, status) {
  world.send({ kind: 'prompt-shown', status, cwd: '/app' })
  world.send({ kind: 'foreground-seen', isShell: true })
}

function run(world, keys, text) {
  world.type(keys)
  world.send({ kind: 'foreground-seen', isShell: false })
  world.send({ kind: 'command-seen', name: text.split(' ')[0], text })
}

const ring = (world, text = '') => world.send({ kind: 'notice-heard', text })

test('a notice is kept as one short line of plain text, with no secret', () => {
  const world = shellPane()
  ring(world, `\x1b[1mkey\n\u202esk-ant-api03-${'a1B2'.repeat(10)} ${'and so on '.repeat(50)}`)
  const { kind, message } = world.disk.attention
  expect([kind, message.slice(0, 22), message.length]).toEqual([
    'bell',
    'key <secret> and so on',
    200,
  ])
})

test('a bell that answers a key is no news', () => {
  const world = shellPane()
  world.type('\t')
  ring(world)
  expect(world.view.attention).toBe(null)
  world.wait(1000)
  ring(world)
  expect(world.view.attention.kind).toBe('bell')
})

test('a flood changes nothing after its first bell and its first notice', () => {
  const world = shellPane()
  ring(world)
  ring(world, 'first')
  const { state } = world
  for (let count = 0; count < 100; count++) ring(world, count % 2 ? `${count}` : '')
  expect([world.state === state, world.view.attention.message]).toEqual([true, 'first'])
})

test("an agent's bell is left to its hooks, and its unread turn outlasts a shell's news", () => {
  const world = shellPane()
  const session = { id: 'a', store: '/store' }
  world.typeAgent('claude')
  ring(world, 'from the agent')
  expect(world.view.attention).toBe(null)
  world.report({ session, claim: 'prompt', hadTurn: true, startsTurn: true, status: 'working' })
  world.report({ session, status: 'idle', outcome: 'failed' })
  world.endAgent(1)
  run(world, 'make\r', 'make')
  world.wait(10_000)
  ring(world, 'built')
  prompt(world, 2)
  expect(world.view.attention.kind).toBe('failed')
})

test.each([
  ['as it was typed', 'make && deploy --token=abc123xyz\r', 'make && deploy --token=<secret>'],
  ['by its program when the line was completed', 'make a\t\r', 'make all'],
  ['by its program when the line was recalled', '\x1b[A\r', 'make all'],
])('a long command is named %s', (_, keys, message) => {
  const world = shellPane()
  run(world, keys, 'make all')
  world.wait(10_000)
  prompt(world, 2)
  expect(world.disk.attention).toMatchObject({ kind: 'command', message, exitStatus: 2 })
  ring(world, 'later')
  expect(world.view.attention.kind).toBe('command')
})

test('a short command is no news, nor one that the user ends', () => {
  const world = shellPane()
  run(world, 'make\r', 'make')
  world.wait(9000)
  prompt(world, 1)
  run(world, 'vim\r', 'vim')
  world.wait(600_000)
  world.type(':q\r')
  prompt(world, 0)
  expect(world.view.attention).toBe(null)
})

test('a shell without the integration tells of a long command, with no status', () => {
  const world = new World()
  world.ask({ kind: 'first-start', start: null })
  world.settle()
  run(world, 'make\r', 'make')
  world.wait(10_000)
  world.send({ kind: 'foreground-seen', isShell: true })
  expect(world.view.attention).toEqual({ kind: 'command', message: 'make', at: 10_000 })
})

test("a command pane's exit status is stored, until an agent starts there", () => {
  const world = shellPane({ role: 'program', program: { argv: ['make'], cwd: '/', path: null } })
  expect(world.view.exitStatus).toBe(null)
  world.wait(10_000)
  world.endChild({ code: null, signal: 9 })
  world.settle()
  expect([world.view.exitStatus, world.disk.exitStatus]).toEqual([137, 137])
  expect(world.view.attention).toMatchObject({ kind: 'command', message: 'make', exitStatus: 137 })
  world.typeAgent('claude')
  expect(world.view.exitStatus).toBe(null)
})
