import { expect, test } from 'vitest'
import { launchOf, sessionOf, World } from './test-support/world'

const CONVERSATION = { launch: launchOf('codex', 'l0'), session: sessionOf('a') }
const claim = (id) => ({ session: { id, store: '/store' }, claim: 'prompt', hadTurn: true })

function done(world, operation) {
  const request = world.ask(operation)
  world.settle()
  return request
}

function shellPane() {
  const world = new World()
  done(world, { kind: 'first-start', start: null })
  return world
}

function typedPane(agent) {
  const world = shellPane()
  world.typeAgent(agent)
  world.report(claim('a'))
  return world
}

test('a clean status with no key before it may be that of the next command on the line', () => {
  const world = typedPane('codex')
  world.endAgent(0)
  expect([world.disk.session?.id, world.view.restore.state]).toEqual(['a', 'pending'])
})

test('a clean status just after a key is a quit', () => {
  const world = typedPane('codex')
  world.type()
  world.endAgent(0)
  expect(world.disk.session).toBe(null)
})

test('an agent that is put to sleep just after a key is not taken to have been quit', () => {
  const world = typedPane('codex')
  world.type()
  done(world, { kind: 'sleep' })
  expect(world.disk).toMatchObject({ session: { id: 'a' }, asleep: true })
})

test('a conversation that is put to sleep while its quit is in doubt is kept', () => {
  const world = typedPane('gemini')
  world.type()
  world.endAgent(0)
  done(world, { kind: 'sleep' })
  world.wait(6000)
  expect(world.disk.session?.id).toBe('a')
})

test('a pane whose shell died at its start can still be started after Dismiss', () => {
  const world = shellPane()
  world.endChild({ code: 1, signal: null })
  world.settle()
  expect(world.view.restore).toMatchObject({ state: 'blocked', reason: 'exited' })
  world.send({ kind: 'dismissed' })
  expect(world.view.restore).toMatchObject({
    message: 'Nothing is running in this pane.',
    actions: ['retry'],
  })
  done(world, { kind: 'retry' })
  expect([world.child?.role, world.view.restore.actions]).toEqual(['shell', []])
})

test.each([null, 'no-folder'])(
  'Start fresh with no PTY left is an error, and the record stays (trouble: %s)',
  (trouble) => {
    const world = new World(CONVERSATION)
    world.hasPty = false
    world.send({ kind: 'restore-decided', decision: 'ask' })
    const before = world.disk
    const request = world.ask({ kind: 'start-fresh', wrappers: {} })
    while (world.jobs.length > 0) world.answer(world.jobs[0], trouble)
    expect(request.reply.message).toBe('No PTY.')
    expect(world.disk).toEqual(before)
    expect(world.view.restore.actions).toContain('resume')
  },
)

test('a session that is kept while a retry is being planned is not replaced by the old one', () => {
  const world = new World(CONVERSATION)
  done(world, { kind: 'restore', runAgain: [] })
  world.report(claim('b'))
  expect(world.view.restore.state).toBe('mismatch')
  world.ask({ kind: 'retry' })
  world.answer(world.jobs[0])
  world.send({ kind: 'session-kept' })
  world.settle()
  expect([world.disk.session.id, world.runs.length]).toEqual(['b', 1])
})

test('the late exit of a mismatched agent is not held against the agent that replaced it', () => {
  const world = new World(CONVERSATION)
  done(world, { kind: 'restore', runAgain: [] })
  world.report(claim('b'))
  world.ask({ kind: 'retry' })
  world.endAgent(1)
  world.settle()
  expect([world.view.restore.state, world.view.status]).toEqual(['launched', 'working'])
})

test('a retry after a mismatch that is blocked can be tried again', () => {
  const world = new World(CONVERSATION)
  done(world, { kind: 'restore', runAgain: [] })
  world.report(claim('b'))
  world.ask({ kind: 'retry' })
  while (world.jobs.length > 0) world.answer(world.jobs[0], 'no-session')
  expect(world.view.restore.reason).toBe('session-missing')
  done(world, { kind: 'retry' })
  expect([world.runs.length, world.disk.run.expected]).toEqual([2, 'a'])
})

test('an agent that outlasts every signal is not recorded as asleep', () => {
  const world = typedPane('codex')
  const request = world.ask({ kind: 'sleep' })
  world.answer(world.jobs[0])
  world.answer(world.jobs[0], 'fails')
  expect([request.reply.message, world.disk.asleep]).toEqual(['It failed.', false])
  expect(world.state.child.isBeingEnded).toBe(false)
})

function sleepingPaneWithSlowRetry() {
  const world = typedPane('codex')
  done(world, { kind: 'sleep' })
  const retry = world.ask({ kind: 'retry' })
  while (world.jobs[0].kind !== 'plan') world.answer(world.jobs[0])
  return { world, retry }
}

test('a retry that waits for the store says so', () => {
  const { world } = sleepingPaneWithSlowRetry()
  expect(world.view.restore.message).toBe('Looking up its conversation…')
})

test('an agent that is typed during a slow retry is followed at once, and the retry gives way', () => {
  const { world, retry } = sleepingPaneWithSlowRetry()
  expect(world.typeAgent('claude')).toBe(true)
  world.settle()
  expect([retry.reply.message, world.state.agent.descriptor.id, world.disk.session.id]).toEqual([
    'An agent was started in that pane meanwhile.',
    'claude',
    'a',
  ])
})

test('a program that is started during a slow retry is not ended by it', () => {
  const { world, retry } = sleepingPaneWithSlowRetry()
  const shell = world.child
  world.type('sleep 777\r')
  while (world.jobs.length > 0)
    world.answer(world.jobs[0], world.jobs[0].kind === 'check-idle' && 'fails')
  expect([retry.reply.message, world.child]).toEqual(['It failed.', shell])
})

test('a sleep that a stop overtakes has still put the pane to sleep, and says so', () => {
  const world = typedPane('codex')
  const sleep = world.ask({ kind: 'sleep' })
  world.send({ kind: 'host-stopping' })
  world.ask({ kind: 'empty' })
  world.settle()
  expect([sleep.reply, world.disk.asleep, world.child]).toEqual(['done', true, null])
})

test('Start fresh says why it has left only a shell', () => {
  const world = new World(CONVERSATION)
  world.ask({ kind: 'start-fresh', wrappers: {} })
  while (world.jobs.length > 0) world.answer(world.jobs[0], 'no-folder')
  expect(world.view.restore).toMatchObject({
    message:
      'No new conversation could be started, so this pane is now a shell. /app does not exist.',
    actions: ['dismiss'],
  })
})

test('an agent that ends a turn without ever naming its session is unprotected at once', () => {
  const world = shellPane()
  world.typeAgent('claude')
  world.send({ kind: 'status-seen', status: 'idle' })
  world.type('remember walrus\r')
  world.send({ kind: 'status-seen', status: 'working' })
  expect(world.view.unprotected).toBe(null)
  world.send({ kind: 'status-seen', status: 'idle' })
  expect(world.disk.run.launch.unhooked).toContain('has not reported your last message')
})
