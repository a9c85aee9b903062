import fc from 'fast-check'
import { expect, test } from 'vitest'
import { missingTurns, turnsOfSession, unmarkedStretch } from '../../plan/owed-turns'
import { TURNS_PER_PANE } from '../../store/turns'
import { initialState, QUEUED } from './state'
import { launchOf, sessionOf, World } from './test-support/world'

const SESSION = { id: 'a', store: '/store' }
const PROMPTED = { claim: 'prompt', hadTurn: true, startsTurn: true, status: 'working' }

/** A resumed agent. Its store is a list of roles, and a mark is a length of that list. */
class Conversation extends World {
  store = []
  copiedMark = null

  constructor() {
    super({ launch: launchOf('claude', 'l0'), session: sessionOf('a') })
    this.ask({ kind: 'retry' })
    this.settle()
    this.say({ claim: 'resume', status: 'idle' })
  }

  get turns() {
    return this.state.turns
  }

  say(event, session = SESSION) {
    this.wait(10)
    this.report({ session, ...event })
  }

  count(store, after) {
    const roles = store.slice(Number(after))
    const answered = roles.filter((role) => role === 'assistant').length
    return { answered, begun: roles.filter((role, at) => at === 0 || role === 'user').length }
  }

  /** @param ledger as it stood when the look began */
  keep(fields = {}, ledger = this.turns) {
    const count = this.count(this.store, unmarkedStretch(ledger, 'a')?.after ?? 0)
    const mark = String(this.store.length)
    const earlierMark = this.copiedMark
    const addsPrompt = this.store.slice(Number(earlierMark)).includes('user')
    const kept = { mark, earlierMark, addsPrompt, count, rewrittenAt: null, ...fields }
    this.copiedMark = mark
    this.send({ kind: 'turns-kept', sessionId: 'a', ledger, asOf: this.clock, kept })
  }

  /** The numbers of the turns that a resume would lack, if the store had only this length. */
  missingAt(length, prompts = []) {
    const marks = turnsOfSession(this.turns, 'a').flatMap(({ mark }) => mark ?? [])
    const reached = marks.map((mark) => Number(mark) <= length)
    const after = marks.findLast((_, at) => reached[at]) ?? 0
    const review = {
      reached,
      count: this.count(this.store.slice(0, length), after),
      prompts,
      rewrittenAt: null,
    }
    return missingTurns(this.turns, 'a', review).map(({ number }) => number)
  }
}

test('whenever the store is looked at and wherever it is cut, every lost answer is named, and a whole store lacks none', () => {
  const look = fc.boolean()
  const turn = fc.record({
    beforeHook: look,
    early: look,
    beforeAnswer: look,
    after: look,
    trails: look,
  })
  const property = fc.property(fc.array(turn, { maxLength: 8 }), (script) => {
    const pane = new Conversation()
    const answerEnds = script.map(({ beforeHook, early, beforeAnswer, after, trails }, index) => {
      pane.store.push('user')
      if (beforeHook) pane.keep()
      pane.say({ ...PROMPTED, prompt: `prompt ${index}` })
      if (early) pane.keep()
      if (!trails) pane.store.push('assistant')
      pane.say({ status: 'idle', outcome: 'finished' })
      if (beforeAnswer) pane.keep()
      if (trails) pane.store.push('assistant')
      if (after) pane.keep()
      return pane.store.length
    })
    expect(pane.turns.map(({ number, prompt }) => [number, prompt])).toEqual(
      script.map((_, index) => [index + 1, `prompt ${index}`]),
    )
    expect(pane.missingAt(pane.store.length)).toEqual([])
    for (let length = 0; length < pane.store.length; length++) {
      const lost = answerEnds.flatMap((end, index) => (end > length ? index + 1 : []))
      expect(pane.missingAt(length)).toEqual(expect.arrayContaining(lost))
      if (script.every(({ after }) => after)) expect(pane.missingAt(length)).toEqual(lost)
    }
  })
  fc.assert(property, { seed: 13, numRuns: 300 })
})

test.each(['before', 'during'])(
  'a turn that began %s a slow look, and was answered during it, gets its mark',
  (when) => {
    const pane = new Conversation()
    pane.say({ ...PROMPTED, prompt: 'one' })
    pane.say({ status: 'idle', outcome: 'finished' })
    const beforeSecond = pane.turns
    pane.say({ ...PROMPTED, prompt: 'two' })
    const ledger = when === 'before' ? pane.turns : beforeSecond
    pane.store.push('user', 'assistant', 'user', 'assistant')
    pane.say({ status: 'idle', outcome: 'finished' })
    pane.keep({}, ledger)
    expect(pane.missingAt(4)).toEqual([])
    pane.keep()
    expect(pane.turns.map(({ mark }) => mark)).toEqual(['4', '4'])
  },
)

test.each([
  ['at the end of the first', 0, ['3', '3']],
  ['within the first', -5, ['3', null]],
])('two turns with no prompt between them: the model pauses %s', (_when, shift, marks) => {
  const pane = new Conversation()
  pane.say({ ...PROMPTED, prompt: 'one' })
  pane.say({ status: 'idle', outcome: 'finished' })
  pane.say(PROMPTED)
  pane.say({ status: 'idle', outcome: 'finished' })
  const end = pane.turns[0].endedAt
  const pauses = [{ from: end - 1 + shift, until: end + 1 + shift }]
  pane.keep({ mark: '3', count: { begun: 1, answered: 1, answeredAt: [end + 15], pauses } })
  expect(pane.turns.map(({ mark }) => mark)).toEqual(marks)
})

test.each([
  ['finished', 'finished'],
  ['failed', 'failed'],
  ['interrupted', undefined],
])(
  'a turn that is %s asks for the attention %s, from a hook or from the store',
  (outcome, kind) => {
    const pane = new Conversation()
    pane.say(PROMPTED)
    pane.say({ status: 'idle', outcome })
    expect(pane.view.attention?.kind).toBe(kind)
    pane.say(PROMPTED)
    pane.say({ status: 'idle' })
    pane.send({ kind: 'outcome-seen', turn: 2, outcome })
    expect(pane.view.attention?.kind).toBe(kind)
    expect(pane.turns.map((turn) => turn.outcome)).toEqual([outcome, outcome])
  },
)

test('a turn that nothing explains is finished once its answer is there, and otherwise interrupted', () => {
  const pane = new Conversation()
  for (const written of [['user', 'assistant'], ['user']]) {
    pane.say(PROMPTED)
    pane.say({ status: 'idle' })
    pane.keep()
    expect(pane.turns.at(-1)).toMatchObject({ outcome: null, mark: null })
    pane.store.push(...written)
    pane.wait(3000)
    pane.keep()
  }
  expect(pane.turns).toMatchObject([
    { outcome: 'finished', mark: '2' },
    { outcome: 'interrupted', mark: '3' },
  ])
})

test('an idle moment that no hook explains does not split a turn', () => {
  const pane = new Conversation()
  pane.say(PROMPTED)
  pane.send({ kind: 'status-seen', status: 'idle' })
  pane.say({ status: 'working' })
  pane.say({ status: 'idle', outcome: 'finished' })
  expect(pane.turns).toMatchObject([{ number: 1, outcome: 'finished' }])
})

test('an agent that is put to sleep in mid-turn cannot call that turn finished', () => {
  const pane = new Conversation()
  pane.say(PROMPTED)
  pane.ask({ kind: 'sleep' })
  pane.say({ status: 'idle', outcome: 'finished' })
  pane.settle()
  expect(pane.turns).toMatchObject([{ outcome: 'interrupted', wasCutOff: true }])
})

test('a turn follows a compression to the new id, and ends where it ran when the session is cleared', () => {
  const pane = new Conversation()
  pane.say(PROMPTED)
  pane.say({ claim: 'compression', hadTurn: true }, { id: 'b', store: '/store' })
  pane.say({ claim: 'clear', status: 'idle' }, { id: 'c', store: '/store' })
  expect(pane.turns).toMatchObject([{ sessionId: 'b', endedAt: expect.any(Number) }])
})

test('a rewrite by the agent frees the earlier turns, and the turn that follows it is owed', () => {
  const pane = new Conversation()
  for (const rewrites of [false, true]) {
    pane.say(PROMPTED)
    pane.store = ['user', 'assistant']
    pane.say({ status: 'idle', outcome: 'finished' })
    const count = { begun: 1, answered: 1 }
    pane.keep(rewrites ? { count, earlierMark: null, rewrittenAt: pane.clock } : {})
  }
  expect(pane.turns.map(({ debt }) => debt)).toEqual(['waived', 'owed'])
  expect(pane.missingAt(0)).toEqual([2])
})

test('the ledger keeps its latest turns under their own numbers, and cuts a very long prompt', () => {
  const pane = new Conversation()
  for (let turn = 0; turn < TURNS_PER_PANE; turn++) pane.say(PROMPTED)
  pane.say({ ...PROMPTED, prompt: 'word '.repeat(30_000) })
  expect(pane.turns).toHaveLength(TURNS_PER_PANE)
  expect(pane.turns.at(-1)).toMatchObject({ number: TURNS_PER_PANE + 1, isPromptWhole: false })
  expect(pane.turns.at(-1).prompt).toHaveLength(100_000)
})

test('a turn whose end nothing had explained, or that the next prompt joined, owes no answer', () => {
  const pane = new Conversation()
  pane.say(PROMPTED)
  pane.say({ ...PROMPTED, prompt: 'and this' })
  pane.store.push('user', 'user', 'assistant')
  pane.send({ kind: 'outcome-seen', turn: 1, outcome: 'finished' })
  pane.say({ status: 'idle', outcome: 'finished' })
  pane.say(PROMPTED)
  pane.say({ status: 'idle' })
  expect(pane.missingAt(3)).toEqual([])
  expect(pane.missingAt(2)).toEqual([2])
})

test('a session that the user resumes by hand is not called confirmed', () => {
  const pane = new Conversation()
  expect(pane.view.restore.state).toBe('confirmed')
  pane.say({ claim: 'resume', hadTurn: true, status: 'idle' }, { id: 'b', store: '/store' })
  expect(pane.view.restore.state).toBe('live')
})

test.each([
  ['has its prompt', (at) => [{ text: 'two', at }], []],
  ['has only those words from long before', (at) => [{ text: 'two', at: at - 60_000 }], [2]],
  ['has another prompt', (at) => [{ text: 'one', at }], [2]],
])(
  'a cut-off turn behind the mark of the turn before, when the store %s',
  (_what, prompts, missing) => {
    const pane = new Conversation()
    pane.say({ ...PROMPTED, prompt: 'one' })
    pane.say({ status: 'idle', outcome: 'finished' })
    pane.store.push('user', 'assistant', 'user')
    pane.keep()
    pane.say({ ...PROMPTED, prompt: 'two' })
    pane.ask({ kind: 'sleep' })
    pane.settle()
    expect(pane.missingAt(3, prompts(pane.turns[1].startedAt))).toEqual(missing)
  },
)

test.each([false, true])(
  'a turn that is stopped before any answer is interrupted, though a prompt follows at once (its end is reported: %s)',
  (hasEnded) => {
    const pane = new Conversation()
    pane.say({ ...PROMPTED, prompt: 'one' })
    pane.send({ kind: 'status-seen', status: 'idle' })
    pane.wait(100)
    pane.type('no\r')
    pane.send({ kind: 'status-seen', status: 'working' })
    pane.say({ ...PROMPTED, prompt: 'no' })
    pane.store.push('user', 'user', 'assistant')
    if (hasEnded) pane.say({ status: 'idle', outcome: 'finished' })
    const count = { begun: 2, answered: 1, answeredAt: [pane.turns[1].startedAt + 5] }
    pane.keep({ count })
    expect(pane.turns[0].outcome).toBe('interrupted')
    if (!hasEnded) pane.say({ status: 'idle', outcome: 'finished' })
    expect(pane.missingAt(3)).toEqual([])
    expect(pane.missingAt(2)).toContain(2)
  },
)

test('a cut-off turn is not taken to be in the store for the same words of the turn before', () => {
  const pane = new Conversation()
  pane.say({ ...PROMPTED, prompt: 'again' })
  pane.say({ status: 'idle', outcome: 'finished' })
  pane.store.push('user', 'assistant')
  pane.keep()
  pane.say({ ...PROMPTED, prompt: 'again' })
  expect(pane.missingAt(2, [{ text: 'again', at: pane.turns[0].startedAt }])).toEqual([2])
})

test("a mark that covers one cut-off turn's prompt does not make a later one count as missing", () => {
  const pane = new Conversation()
  pane.say({ ...PROMPTED, prompt: 'one' })
  pane.say({ status: 'idle', outcome: 'finished' })
  pane.store.push('user', 'assistant', 'user')
  pane.keep()
  pane.say({ ...PROMPTED, prompt: 'two' })
  pane.ask({ kind: 'sleep' })
  pane.settle()
  pane.ask({ kind: 'retry' })
  pane.settle()
  pane.say({ claim: 'resume', status: 'idle' })
  pane.say({ ...PROMPTED, prompt: 'three' })
  pane.store.push('user', 'assistant')
  const prompts = pane.turns.map(({ prompt, startedAt }) => ({ text: prompt, at: startedAt }))
  expect(pane.missingAt(5)).toEqual([3])
  expect(pane.missingAt(5, prompts)).toEqual([])
})

test.each([
  ['one', ['one']],
  ['two', ['one', 'two']],
])(
  'after a crash in the turn "one", the spooled prompt "%s" leaves the turns %j',
  (prompt, prompts) => {
    const pane = new Conversation()
    pane.say({ ...PROMPTED, prompt: 'one' })
    pane.state = initialState(pane.disk, QUEUED, pane.clock, { turns: pane.turns })
    pane.say({ ...PROMPTED, prompt })
    expect(pane.turns.map((turn) => turn.prompt)).toEqual(prompts)
  },
)

test('a spooled /clear that leaves a missing turn behind does not call off the restore', () => {
  const pane = new Conversation()
  pane.say({ ...PROMPTED, prompt: 'one' })
  const turns = pane.turns.map((turn) => ({ ...turn, endedAt: pane.clock, debt: 'missing' }))
  pane.state = initialState(pane.disk, QUEUED, pane.clock, { turns })
  pane.say({ claim: 'clear', status: 'idle' }, { ...SESSION, id: 'b' })
  expect(pane.state.record.session.id).toBe('b')
  expect(pane.state.outcome).toEqual(QUEUED)
})
