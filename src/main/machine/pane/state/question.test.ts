import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ask, toRun } from '../../../agents/kit/questions'
import { World } from './test-support/world'

const session = { id: 'a', store: '/store' }

function workingPane(agent = 'claude') {
  const world = new World()
  world.ask({ kind: 'first-start', start: null })
  world.settle()
  world.typeAgent(agent)
  world.report({ session, claim: 'prompt', hadTurn: true, startsTurn: true, status: 'working' })
  return world
}

const toAsk = (command) => ask({ ...toRun(command), key: command, canAnswer: true })
const asks = (world, command) =>
  world.report({ session, status: 'waiting', question: toAsk(command) })

function subagentAsks(world, command) {
  const [{ tokenHash }, event] = [world.state.agent, { session, question: toAsk(command) }]
  world.send({ kind: 'question-reported', tokenHash, event, isOfSubagent: true })
}

function shows(world, command) {
  const open = world.state.agent.questions.open.filter(({ asking }) => asking.key === command)
  world.send({ kind: 'dialog-seen', ids: open.map(({ id }) => id), isClear: open.length === 1 })
}

test('the question is the one on show, whatever order the hooks came in', () => {
  const world = workingPane()
  asks(world, 'one')
  asks(world, 'two')
  shows(world, 'one')
  expect(world.view).toMatchObject({
    question: { command: 'one' },
    attention: { message: 'Run one' },
  })
  world.type('1')
  shows(world, 'two')
  expect(world.view.question).toMatchObject({ command: 'two', canAnswer: true })
  world.type('1')
  shows(world, null)
  expect(world.view).toMatchObject({ status: 'working', question: null, attention: null })
})

test("a subagent's question outlasts the end of the turn, which then follows the answer", () => {
  const world = workingPane()
  subagentAsks(world, 'one')
  shows(world, 'one')
  world.report({ session, status: 'idle', outcome: 'finished' })
  expect(world.view.status).toBe('waiting')
  world.type('1')
  shows(world, null)
  expect(world.view).toMatchObject({ status: 'idle', attention: { kind: 'finished' } })
})

test('a dialog that is hidden and comes back is the same question', () => {
  const world = workingPane()
  subagentAsks(world, 'one')
  shows(world, 'one')
  const { question } = world.view
  world.type('\x0f')
  shows(world, null)
  shows(world, 'one')
  expect(world.view.question).toEqual(question)
})

test('arrows and the mouse leave a question answerable, and other keys do not', () => {
  const world = workingPane()
  asks(world, 'one')
  world.type('\x1b[B\x1bOA\x1b[<64;1;1M')
  expect(world.view.question.canAnswer).toBe(true)
  world.type('\r')
  expect(world.view.question.canAnswer).toBe(false)
})

test('the same question, asked again before the screen has changed, has a new id', () => {
  const world = workingPane()
  asks(world, 'one')
  shows(world, 'one')
  const { question } = world.view
  world.type('1')
  asks(world, 'one')
  expect(world.view.question).toEqual({ ...question, id: expect.not.stringMatching(question.id) })
})

test('two open questions that look the same are left to the pane', () => {
  const world = workingPane()
  asks(world, 'one')
  subagentAsks(world, 'one')
  shows(world, 'one')
  expect(world.view.question.canAnswer).toBe(false)
})

test('a dialog whose hook does not come is a plain question', () => {
  const world = workingPane()
  world.send({ kind: 'dialog-announced' })
  expect(world.view.status).toBe('working')
  world.wait(2000)
  expect(world.view.question).toMatchObject({
    summary: 'Claude Code is asking a question',
    canAnswer: false,
  })
})

test('a hook that puts words to a plain question keeps its id', () => {
  const world = workingPane('gemini')
  world.send({ kind: 'status-seen', status: 'waiting' })
  const { id } = world.view.question
  world.report({ session, status: 'waiting', question: ask(toRun('ls')) })
  expect(world.view).toMatchObject({
    question: { id, command: 'ls' },
    attention: { message: 'Run ls' },
  })
})

test.each(['copilot', 'gemini'])('of questions that %s asks together, none is named', (agent) => {
  const world = workingPane(agent)
  const asksToRun = (command) =>
    world.report({ session, status: 'waiting', question: ask(toRun(command)) })
  const unnamed = { command: null, summary: expect.stringMatching(/is asking a question$/) }
  asksToRun('one')
  for (const command of ['two', 'three']) {
    asksToRun(command)
    expect(world.view).toMatchObject({ question: unnamed, attention: { message: unnamed.summary } })
  }
  world.type('\r')
  expect(world.view.question).toMatchObject(unnamed)
  asksToRun('alone')
  expect(world.view.question.command).toBe('alone')
})

test("the end of one of Copilot's tools leaves another's question as it is", () => {
  const world = workingPane('copilot')
  world.report({ session, status: 'waiting', question: ask(toRun('one')) })
  const { question } = world.view
  world.report({ session, status: 'working' })
  expect(world.view).toMatchObject({ status: 'waiting', question })
  world.send({ kind: 'status-seen', status: 'working' })
  expect(world.view).toMatchObject({ status: 'working', question: null })
})

test('what an agent was asking as it died is kept, without its secrets', () => {
  const world = workingPane()
  asks(world, 'DB_PASSWORD=hunter2x9 migrate')
  world.send({ kind: 'looked-at' })
  world.endAgent(137)
  expect(world.view.restore.message).toContain('It was asking: Run DB_PASSWORD=<secret> migrate')
  expect(JSON.stringify(world.disk)).not.toContain('hunter2x9')
})

test('after any history there is a question just while the agent waits, and an id names one question', () => {
  const command = fc.constantFrom('one', 'two', 'three')
  const status = fc.constantFrom('working', 'waiting', 'idle')
  const move = fc.oneof(
    command.map((one) => (world) => asks(world, one)),
    command.map((one) => (world) => subagentAsks(world, one)),
    fc.option(command).map((one) => (world) => shows(world, one)),
    command.map((settles) => (world) => world.report({ session, status: 'working', settles })),
    status.map((status) => (world) => world.send({ kind: 'status-seen', status })),
    fc.constantFrom('1', '\x1b[B').map((keys) => (world) => world.type(keys)),
    fc.constant((world) => world.send({ kind: 'dialog-announced' })),
    fc.constant((world) => world.wait(3000)),
  )
  const property = fc.property(fc.array(move, { minLength: 10, maxLength: 40 }), (moves) => {
    const world = workingPane()
    const [named, keyed] = [new Map(), new Set()]
    for (const make of moves) {
      make(world)
      const { status, question } = world.view
      expect(question !== null).toBe(status === 'waiting')
      for (const { id, wasKeyed } of world.state.agent.questions.open) if (wasKeyed) keyed.add(id)
      if (!question) continue
      expect(question.summary).toBe(named.get(question.id) ?? question.summary)
      named.set(question.id, question.summary)
      expect(question.canAnswer && keyed.has(question.id)).toBe(false)
    }
  })
  fc.assert(property, { seed: 16, numRuns: 200 })
})
