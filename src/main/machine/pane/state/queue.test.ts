import fc from 'fast-check'
import { expect, test } from 'vitest'
import { launchOf, sessionOf, World } from './test-support/world'

const SESSION = { id: 'a', store: '/store' }
const PROMPTED = { claim: 'prompt', hadTurn: true, startsTurn: true, status: 'working' }

/** A resumed, idle agent. A prompt's id is its text. */
class Queued extends World {
  constructor() {
    super({ launch: launchOf('claude', 'l0'), session: sessionOf('a') })
    this.resume()
  }

  get ids() {
    return this.state.queue.map(({ id }) => id)
  }

  get hold() {
    return this.view.queue?.hold?.reason ?? null
  }

  /** The queue as the next start would read it. */
  get storedQueue() {
    return [...this.storedPrompts.values()].sort((one, other) => one.rank - other.rank)
  }

  perform(effect) {
    this.storedPrompts ??= new Map()
    for (const [id, prompt] of effect.prompts ?? []) {
      expect(effect.durability).toBe('synced')
      if (prompt) this.storedPrompts.set(id, prompt)
      else this.storedPrompts.delete(id)
    }
    super.perform(effect)
  }

  resume() {
    this.ask({ kind: 'retry' })
    this.settle()
    this.say({ claim: 'resume', status: 'idle' })
  }

  say(event, session = SESSION) {
    this.wait(10)
    this.report({ session, ...event })
  }

  add(id, { isFirst = false, ...fields } = {}) {
    const prompt = { id, text: id, notBefore: null, ...fields }
    this.send({ kind: 'prompt-queued', prompt, isFirst })
  }

  /** @returns whether the pane let the prompt be typed */
  enter(id) {
    this.wait(10)
    this.send({ kind: 'prompt-pasting', id })
    if (this.state.pasted?.promptId !== id) return false
    this.send({ kind: 'prompt-entering', id })
    return true
  }

  takeTurn(id, outcome = 'finished') {
    expect(this.enter(id)).toBe(true)
    this.say({ ...PROMPTED, prompt: id })
    this.say({ status: 'idle', outcome })
  }
}

function queued(...ids) {
  const world = new Queued()
  for (const id of ids) world.add(id)
  return world
}

test('prompts go in order, and the pane is neither idle nor finished until the last has ended', () => {
  const world = queued('one', 'two')
  expect(world.enter('two')).toBe(false)
  world.takeTurn('one')
  expect(world.view).toMatchObject({ status: 'working', attention: null })
  world.takeTurn('two')
  expect(world.view).toMatchObject({ status: 'idle', attention: { kind: 'finished' }, queue: null })
  world.add('one')
  expect(world.ids).toEqual([])
})

test.each(['failed', 'interrupted'])(
  'a turn that is %s pauses the queue; a reply passes, and its finished turn lifts the pause',
  (outcome) => {
    const world = queued('one', 'two')
    world.takeTurn('one', outcome)
    expect([world.hold, world.view.status, world.enter('two')]).toEqual(['paused', 'idle', false])
    world.add('reply', { isFirst: true })
    world.takeTurn('reply')
    expect(world.enter('two')).toBe(true)
  },
)

test('a failure with nothing queued holds up no later prompt', () => {
  const world = queued('one')
  world.takeTurn('one', 'failed')
  world.add('two')
  expect(world.enter('two')).toBe(true)
})

test('a turn whose outcome is not known yet holds the next prompt', () => {
  const world = queued('one', 'two')
  world.takeTurn('one', null)
  expect(world.enter('two')).toBe(false)
  world.send({ kind: 'outcome-seen', turn: 1, outcome: 'failed' })
  expect([world.hold, world.view.attention.kind]).toEqual(['paused', 'failed'])
})

test('prompts written for one conversation wait for the user in another, but follow a compression', () => {
  const world = queued('one')
  world.say({ claim: 'compression', hadTurn: true }, { ...SESSION, id: 'b' })
  expect(world.hold).toBeNull()
  world.say({ claim: 'clear' }, { ...SESSION, id: 'c' })
  expect(world.view.queue.hold.message).toContain('another conversation')
})

test('a prompt with a time lets later ones pass', () => {
  const world = queued()
  world.add('later', { notBefore: 1e15 })
  expect([world.hold, world.view.status]).toEqual(['time', 'idle'])
  world.add('now')
  world.takeTurn('now')
  expect(world.ids).toEqual(['later'])
})

test("a turn that the agent began by itself is not taken for the prompt's", () => {
  const world = queued('one')
  world.enter('one')
  world.say(PROMPTED)
  expect(world.ids).toEqual(['one'])
})

test('a prompt that the store shows after a crash is a cut-off turn, and cannot be queued again', () => {
  const world = queued('one', 'two')
  world.enter('one')
  world.endAgent(137)
  world.settle()
  world.send({ kind: 'prompt-found', id: 'one' })
  world.add('one')
  expect([world.ids, world.hold, world.view.restore.cutOff]).toEqual([['two'], 'paused', true])
  expect(world.state.turns).toMatchObject([{ prompt: 'one', promptId: 'one', wasCutOff: true }])
})

test('Continue is withdrawn once the user has gone on in their own words', () => {
  const world = queued()
  world.add('continue', { purpose: 'continue', notBefore: 1e15, isFirst: true })
  world.say({ ...PROMPTED, prompt: 'something else' })
  expect(world.ids).toEqual([])
})

test.each(['finished', 'failed'])(
  'the mark of a turn that %s goes with the next turn, also when the agent works before its hook',
  (outcome) => {
    const world = queued('one')
    world.takeTurn('one', outcome)
    world.send({ kind: 'status-seen', status: 'working' })
    world.say({ ...PROMPTED, prompt: 'two' })
    expect(world.view).toMatchObject({ status: 'working', attention: null })
  },
)

test('what is unread stays through a resume', () => {
  const world = queued('one')
  world.takeTurn('one', 'failed')
  const restarted = new World(world.disk)
  restarted.ask({ kind: 'retry' })
  restarted.settle()
  restarted.send({ kind: 'status-seen', status: 'working' })
  restarted.report({ session: SESSION, claim: 'resume', status: 'idle' })
  expect(restarted.view.attention).toEqual(world.view.attention)
})

test('after any history, each prompt is queued, taken once or dropped, and was typed only to an idle agent', () => {
  const moves = {
    add: (world, id, choice) => world.add(id, { isFirst: choice % 3 === 0 }),
    move: (world, id, index) => world.send({ kind: 'prompt-edited', id, patch: {}, index }),
    drop: (world, id) => world.send({ kind: 'prompts-dropped', id }),
    pause: (world, _, choice) => world.send({ kind: 'queue-paused', isPaused: choice % 4 === 0 }),
    enter(world, _, choice) {
      const { agent, pasted } = world.state
      if (pasted || !world.enter(world.ids[choice % 2] ?? 'none')) return
      expect([agent.status, Boolean(world.liveAgent)]).toEqual(['idle', true])
    },
    take(world) {
      const id = world.state.pasted?.promptId
      if (id) world.say({ ...PROMPTED, prompt: id })
    },
    ask: (world) => world.say({ status: 'waiting' }),
    end: (world, _, choice) =>
      world.say({ status: 'idle', outcome: choice % 5 ? 'finished' : 'failed' }),
    die: (world) => world.liveAgent && world.endAgent(137),
    sleep: (world) => world.ask({ kind: 'sleep' }),
    resume(world) {
      world.resume()
      const entered = world.state.queue.find((prompt) => prompt.entered)
      if (entered && !world.state.pasted) world.send({ kind: 'prompt-unsent', id: entered.id })
    },
  }
  const names = [...Object.keys(moves), ...['add', 'enter', 'enter', 'take', 'take', 'end']]
  const move = fc.tuple(fc.constantFrom(...names), fc.constantFrom(...'abcdef'), fc.nat(11))
  let takenInAll = 0
  const property = fc.property(fc.array(move, { maxLength: 60, size: 'max' }), (history) => {
    const world = queued()
    const owed = new Set()
    for (const [name, id, choice] of history) {
      moves[name](world, id, choice)
      const taken = world.state.turns.flatMap(({ promptId }) => promptId ?? [])
      if (name === 'add') owed.add(id)
      if (name === 'drop' && ![...taken, ...world.ids].includes(id)) owed.delete(id)
      expect([...taken, ...world.ids].sort()).toEqual([...owed].sort())
      expect(world.storedQueue).toEqual(world.state.queue)
    }
    takenInAll += world.state.turns.filter(({ promptId }) => promptId).length
  })
  fc.assert(property, { seed: 16, numRuns: 400 })
  expect(takenInAll).toBeGreaterThan(50)
}, 60_000)

test.each(['earlier', 'one'])(
  'a prompt "%s" that is read late from the store, and dates from before Enter, is not the queued one',
  (prompt) => {
    const world = queued('one')
    world.enter('one')
    const { at } = world.state.queue[0].entered
    world.say({ ...PROMPTED, prompt, promptedAt: at - 1001 })
    expect(world.ids).toEqual(['one'])
    world.say({ ...PROMPTED, prompt: 'one', promptedAt: at })
    expect(world.state.turns.map(({ promptId }) => promptId)).toEqual([undefined, 'one'])
  },
)

test('a store that rounds its times down to a second still reports a reworded prompt', () => {
  const world = queued('one')
  world.wait(500)
  world.enter('one')
  const { at } = world.state.queue[0].entered
  expect(at % 1000).not.toBe(0)
  world.say({ ...PROMPTED, prompt: 'reworded', promptedAt: at - (at % 1000) })
  expect(world.ids).toEqual([])
})
