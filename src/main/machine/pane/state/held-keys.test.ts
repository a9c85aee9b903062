import { expect, test } from 'vitest'
import { launchOf, sessionOf, World } from './test-support/world'

const session = { id: 'a', store: '/store' }

function sleepingPane() {
  const world = new World({ launch: launchOf('claude', 'l0'), session: sessionOf('a') })
  world.send({ kind: 'restore-decided', decision: 'leave-asleep' })
  world.settle()
  return world
}

function typedPane(agent) {
  const world = new World()
  world.ask({ kind: 'first-start', start: null })
  world.settle()
  world.press(`${agent}\r`)
  world.received = []
  world.typeAgent(agent)
  return world
}

function confirm(world) {
  world.wait(2000)
  world.report({ session, claim: 'resume', status: 'idle' })
}

test('typing wakes the agent, and the draft waits until it is confirmed and at its input', () => {
  const world = sleepingPane()
  world.press('fix')
  world.settle()
  world.press(' it')
  world.wait(1000)
  world.look()
  expect([world.received, world.view.keys]).toMatchObject([[], { route: 'held', text: 'fix it' }])
  confirm(world)
  world.look()
  world.press('!')
  expect(world.received.map(({ to, text }) => `${to}: ${text}`)).toEqual([
    'agent: fix it',
    'agent: !',
  ])
  expect(world.view.keys).toBe(null)
})

test('a line goes to the queue, past a pause, and the draft after it waits its turn', () => {
  const world = sleepingPane()
  world.send({ kind: 'prompt-queued', prompt: { id: 'old', text: 'old', notBefore: null } })
  world.send({ kind: 'queue-paused', isPaused: true })
  for (const keys of ['first\r', 'second\r', 'third']) world.press(keys)
  world.settle()
  confirm(world)
  world.look()
  expect(world.state.queue.map(({ text }) => text)).toEqual(['first', 'second', 'old'])
  expect([world.received, world.view.keys.text]).toEqual([[], 'third'])
})

test('a dialog gets no key of someone who types on, and every key of someone who has paused', () => {
  const world = sleepingPane()
  world.press('y')
  world.settle()
  world.look('dialog')
  for (const key of 'es 1') {
    world.wait(1000)
    world.press(key)
  }
  expect(world.received).toEqual([])
  world.wait(1500)
  world.press('\x1b[B')
  world.press('\r')
  confirm(world)
  world.look()
  expect(world.received.map(({ text }) => text)).toEqual(['\x1b[B', '\r', 'yes 1'])
})

test('an agent whose screen is never understood gets keys in the end, but not the held text', () => {
  const world = sleepingPane()
  world.press('hello')
  world.settle()
  world.wait(31_000)
  world.look('unseen')
  world.wait(500)
  world.press('1')
  expect([world.received, world.view.keys.text]).toEqual([[{ to: 'agent', text: '1' }], 'hello'])
})

test('after a failed wake the text is kept for the next try, and the pane takes no more', () => {
  const world = sleepingPane()
  world.press('hel')
  while (world.jobs.length > 0) world.answer(world.jobs[0], 'no-folder')
  world.press('lo')
  world.wait(6000)
  world.press('mkdir app\r')
  expect(world.view.keys).toMatchObject({ route: 'refused', text: 'hello' })
  expect([world.jobs, world.state.queue]).toEqual([[], []])
  world.press('\x12')
  world.settle()
  confirm(world)
  world.look()
  expect(world.received).toEqual([{ to: 'agent', text: 'hello' }])
})

test('keys that come while the agent is being put to sleep wake it again', () => {
  const world = typedPane('claude')
  world.report({ session, claim: 'prompt', hadTurn: true })
  world.ask({ kind: 'sleep' })
  world.answer(world.jobs[0])
  world.press('wait')
  world.settle()
  expect([world.runs.length, world.received, world.view.keys.text]).toEqual([2, [], 'wait'])
})

test('a wake that would end a job of the shell says so', () => {
  const world = typedPane('claude')
  world.report({ session, claim: 'prompt', hadTurn: true })
  world.endAgent(137)
  world.press('a')
  world.answer(world.jobs[0], 'fails')
  expect(world.view.keys.message).toContain('was not woken: It failed.')
})

test('Ctrl+Z opens the shell, and its exit leads back', () => {
  const world = sleepingPane()
  world.press('\x1a')
  world.press('exit\r')
  expect([world.received, world.view.keys.route]).toEqual([
    [{ to: 'shell', text: 'exit\r' }],
    'shell',
  ])
  world.endChild({ code: 0, signal: null })
  world.settle()
  expect([world.isHidden, world.view.keys.route]).toEqual([false, 'wakes'])
})

test.each([
  ['is killed just after Ctrl+C', '\x03', 137, 'wakes'],
  ['fails in the middle of a line', 'half a', 1, 'wakes'],
  ['ends unseen after /quit', '/quit\r', null, 'shell'],
  ['ends unseen after a prompt', 'go on\r', null, 'wakes'],
])('where keys go when a typed agent %s', (_, keys, status, route) => {
  const world = typedPane('gemini')
  world.report({ session, claim: 'prompt', hadTurn: true })
  world.press(keys)
  world.endAgent(status)
  expect(world.view.keys.route).toBe(route)
})

test('a typed agent that refuses its flags leaves the user in the shell', () => {
  const world = typedPane('claude')
  world.endAgent(1)
  expect(world.view.keys.route).toBe('shell')
})

test('no remark says that an agent has ended, or is resuming, while it runs', () => {
  const world = typedPane('codex')
  world.report({ session, claim: 'prompt', hadTurn: true })
  world.endAgent(137)
  world.typeAgent('codex')
  expect(world.view.restore.message).toMatch(/^The earlier conversation is kept/)
  expect(world.view.restore.actions).not.toContain('resume')
  world.endAgent(1)
  world.ask({ kind: 'retry' })
  world.settle()
  world.send({ kind: 'input-drawn' })
  expect(world.view.restore.message).toBe('Resumed; confirms on your next message.')
})

test("a queued line in the input is not the user's draft, though the user has answered a dialog", () => {
  const world = sleepingPane()
  for (const keys of ['first\r', 'rest']) world.press(keys)
  world.settle()
  world.look('dialog')
  world.wait(2500)
  world.press('\r')
  confirm(world)
  world.look()
  world.send({ kind: 'prompt-pasting', id: world.state.queue[0].id })
  expect(world.state.pasted).not.toBeNull()
  world.look('draft')
  expect(world.view.keys).toMatchObject({ route: 'held', text: 'rest' })
})

test('a resumed agent with no hooks is not idle until its input is on screen', () => {
  const launch = { ...launchOf('codex', 'l0'), unhooked: 'Its hooks are off.' }
  const world = new World({ launch, session: sessionOf('a') })
  world.ask({ kind: 'retry' })
  world.settle()
  expect(world.state.record.run.launch.unhooked).toBe('Its hooks are off.')
  expect(world.view.status).toBe('working')
  world.wait(1000)
  world.look()
  expect(world.view.status).toBe('idle')
})
