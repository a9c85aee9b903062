import fc from 'fast-check'
import { expect, test } from 'vitest'
import { launchOf, sessionOf, World } from './test-support/world'

/** Claude Code says why it ended, Codex goes by its status, and Gemini leaves it to the host. */
const AGENTS = ['claude', 'codex', 'gemini']
const PROGRAM = { argv: ['top'], cwd: '/app', path: null }
const TROUBLES = ['fails', 'no-folder', 'no-session', 'moved-on']
const VIEWER_KEYS = ['x', 'x', 'go on\r', '\x03', '\x1a', '\x12']
const pick = (list, choice) => list[choice % list.length]

const STORED = [
  undefined,
  {},
  { program: PROGRAM },
  ...AGENTS.flatMap((agent) => {
    const conversation = { launch: launchOf(agent, 'l0'), session: sessionOf('a') }
    return [conversation, { ...conversation, midTurn: true }, { ...conversation, asleep: true }]
  }),
]

const answerJob = (world, choice, trouble) =>
  world.jobs.length > 0 && world.answer(pick(world.jobs, choice), trouble)

function hook(world, choice, run) {
  const session = { id: pick(['a', 'a', 'a+', 'b', 'c'], choice), store: '/store' }
  const prompt = { claim: 'prompt', hadTurn: true, startsTurn: true, status: 'working' }
  const rest = pick(
    [
      { claim: 'startup' },
      prompt,
      prompt,
      { status: 'idle' },
      { status: 'idle', outcome: 'finished' },
    ],
    choice >> 3,
  )
  if (run) world.report({ session, ...rest }, run)
}

/** Each move has a weight, and takes a number from which it makes its choices. */
const MOVES = {
  'job ends': [14, (world, choice) => answerJob(world, choice, null)],
  'job meets trouble': [
    3,
    (world, choice) => answerJob(world, choice, pick(TROUBLES, choice >> 3)),
  ],
  'all jobs end': [5, (world) => world.settle()],
  hook: [8, (world, choice) => hook(world, choice, world.runs.at(-1))],
  'hook of any run': [1, (world, choice) => hook(world, choice, pick(world.runs, choice))],
  retry: [
    4,
    (world, choice) => world.ask({ kind: 'retry', cwd: pick([undefined, '/new'], choice) }),
  ],
  sleep: [3, (world) => world.ask({ kind: 'sleep' })],
  'start fresh': [2, (world) => world.ask({ kind: 'start-fresh', wrappers: {} })],
  'run again': [1, (world) => world.ask({ kind: 'run-again' })],
  'turn to restore': [2, (world) => world.ask({ kind: 'restore', runAgain: [['top']] })],
  'restore decides': [
    1,
    (world, choice) =>
      world.send({ kind: 'restore-decided', decision: pick(['queue', 'ask', 'declined'], choice) }),
  ],
  dismiss: [2, (world) => world.send({ kind: 'dismissed' })],
  'keep session': [2, (world) => world.send({ kind: 'session-kept' })],
  keys: [3, (world) => world.type()],
  "a viewer's keys": [3, (world, choice) => world.press(pick(VIEWER_KEYS, choice))],
  'a look at the screen': [
    3,
    (world, choice) => world.runs.length > 0 && world.look(pick([null, null, 'dialog'], choice)),
  ],
  'shell is opened': [1, (world) => world.send({ kind: 'shell-opened' })],
  'time passes': [3, (world, choice) => world.wait(pick([100, 3000, 6000, 11_000], choice))],
  'agent is typed': [
    4,
    (world, choice) =>
      world.child?.role === 'shell' &&
      world.typeAgent(pick(AGENTS, choice), pick([null, null, null, sessionOf('d')], choice >> 3)),
  ],
  'program is typed': [1, (world) => world.send({ kind: 'program-seen', program: PROGRAM })],
  'user quits': [
    2,
    (world) => {
      const run = world.liveAgent
      if (!run) return
      world.type()
      run.saidQuit = true
      world.report({ session: { id: 'a', store: '/store' }, endReason: 'prompt_input_exit' })
      world.endAgent(0)
    },
  ],
  'agent ends': [
    3,
    (world, choice) => world.liveAgent && world.endAgent(pick([0, 1, 137], choice)),
  ],
  'process ends': [
    3,
    (world, choice) => {
      const exits = [0, 1, null].map((code) => ({ code, signal: code === null ? 9 : null }))
      if (world.child) world.endChild(pick(exits, choice))
    },
  ],
  'PTYs run out or return': [
    2,
    (world) => {
      world.hasPty = !world.hasPty
    },
  ],
}
const ENDINGS = {
  close: (world) =>
    world.send({ kind: 'closed', closed: { at: 0, provisional: false, place: null } }),
  stop: (world) => world.send({ kind: 'host-stopping' }),
}

const move = fc.tuple(
  fc.constantFrom(...Object.entries(MOVES).flatMap(([name, [weight]]) => Array(weight).fill(name))),
  fc.nat(63),
)
const moves = fc.array(move, { maxLength: 60, size: 'max' })
const stored = fc.constantFrom(...STORED)

function play(world, list) {
  for (const [name, choice] of list) MOVES[name][1](world, choice)
}

function started(fields) {
  const world = new World(fields)
  world.ask(fields ? { kind: 'hold' } : { kind: 'first-start', start: null })
  return world
}

function expectAllAnswered(world) {
  expect(world.requests.filter(({ reply }) => !reply)).toEqual([])
  expect([world.state.work, world.state.waiting]).toEqual([null, []])
}

// The world itself checks, after every event, that no record is lost and no second process starts.
test('after any history, what the pane offers leads to a running process and its conversation', () => {
  const reached = new Set()
  const property = fc.property(stored, moves, (fields, list) => {
    const world = started(fields)
    play(world, list)
    world.hasPty = true
    world.settle()
    world.wait(6000)
    // A queued pane is owed its turn.
    world.ask({ kind: 'restore', runAgain: [] })
    world.settle()
    expectAllAnswered(world)
    expect([Boolean(world.state.agent), world.view.pid]).toEqual([
      Boolean(world.liveAgent),
      world.child?.pid ?? null,
    ])
    reached.add(world.view.restore.state)

    const { launch, session } = world.state.record
    if (world.liveAgent || (world.child && !launch)) return
    const { actions } = world.view.restore
    expect(actions.includes('retry') || actions.includes('resume')).toBe(true)
    const retry = world.ask({ kind: 'retry' })
    world.settle()
    expect([retry.reply, world.child?.role]).toEqual(['done', launch ? 'agent' : 'shell'])
    if (session?.hadTurn) expect(world.disk.run.expected).toBe(session.id)
  })
  fc.assert(property, { seed: 12, numRuns: 3000 })
  expect([...reached].sort()).toEqual([
    ...['blocked', 'confirmed', 'fresh', 'launched', 'live', 'mismatch', 'pending'],
  ])
}, 120_000)

test("a viewer's keys reach no shell that was not opened, and none of them is lost", () => {
  const ownMoves = ['keys', "a viewer's keys", 'shell is opened', 'user quits', 'agent is typed']
  const others = move.filter(([name]) => !ownMoves.includes(name))
  const history = fc.array(fc.oneof(others, others, fc.boolean()), { maxLength: 60, size: 'max' })
  const conversations = fc.constantFrom(...STORED.filter((fields) => fields?.launch))
  const fates = new Set()
  const property = fc.property(conversations, history, (fields, list) => {
    const world = started(fields)
    const typed = []
    for (const one of list) {
      // Start fresh may leave a plain shell, and an agent that ends just after a key has been quit.
      if (!world.state.record.launch || world.state.quitInDoubt) break
      if (typeof one !== 'boolean') play(world, [one])
      else if (world.view.keys?.route !== 'refused') {
        typed.push(`w${typed.length};`)
        world.press(typed.at(-1) + (one ? '\r' : ''))
      }
    }
    expect(world.received.filter(({ to }) => to === 'shell')).toEqual([])
    const { queue, held } = world.state
    const places = { agent: world.received, queue, held: [held.line] }
    const words = Object.entries(places).flatMap(([place, list]) => {
      const found = list.flatMap(({ text }) => text.match(/w\d+;/g) ?? [])
      if (found.length > 0) fates.add(place)
      return found
    })
    expect(words.toSorted()).toEqual(typed.toSorted())
  })
  fc.assert(property, { seed: 12, numRuns: 1000 })
  expect([...fates].sort()).toEqual(['agent', 'held', 'queue'])
}, 120_000)

test('a close or a stop at any moment ends every process, and answers every request', () => {
  const ending = fc.constantFrom(...Object.keys(ENDINGS))
  const later = fc.array(move, { maxLength: 15 })
  const property = fc.property(stored, moves, ending, later, (fields, before, how, after) => {
    const world = started(fields)
    play(world, before)
    const onTheirWay = world.jobs.filter(({ kind, start }) => kind === 'spawn' && start.run)
    const startsSoFar = world.runs.length + onTheirWay.length
    ENDINGS[how](world)
    play(world, after)
    const emptied = world.ask({ kind: 'empty' })
    // A start may be stuck for good, so only the jobs that ending a process needs are answered.
    const isEnding = ({ kind }) => ['spawn', 'end-processes', 'catch-up'].includes(kind)
    while (world.jobs.some(isEnding)) world.answer(world.jobs.find(isEnding))
    expectAllAnswered(world)
    world.settle()
    world.wait(6000)
    expect([emptied.reply, world.child, world.state.agent]).toEqual(['done', null, null])
    expect(world.runs.length).toBeLessThanOrEqual(startsSoFar)
  })
  fc.assert(property, { seed: 12, numRuns: 1500 })
}, 120_000)
