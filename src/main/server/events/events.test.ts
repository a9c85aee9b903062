import { setImmediate as settled } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { followEvents } from './follow-events'

const [LONG_AGO, LATER] = [1, Date.now() + 1e9]
const pane = (fields = {}) => ({
  ...{ id: 'p', host: 'box', name: 'api', title: 'api', agent: 'claude', cwd: '/app' },
  ...{ offline: false, status: 'idle', since: LONG_AGO, attention: null, turnsEnded: 0 },
  restore: { state: 'live', reason: null, message: null },
  ...fields,
})
const outOfReach = (seen) => ({
  ...seen,
  offline: true,
  restore: { state: 'blocked', reason: 'host-unreachable' },
})
const stateOf = (one, link = one?.offline ? 'offline' : 'connected') => ({
  panes: one ? { p: one } : {},
  remotes: [{ name: 'box', state: link, message: null }],
})

function eventsOf(...panes) {
  const events = []
  const follow = followEvents(
    async () => [],
    (event) => events.push(event),
  )
  for (const one of panes) follow(stateOf(one))
  return events
}
const typesOf = (...panes) => eventsOf(...panes).map(({ type }) => type)

const asking = (id, at = LATER) =>
  pane({ status: 'waiting', since: at, question: { id }, attention: { kind: 'waiting', at } })
const holding = (reason, needsUser = true) => pane({ queue: { hold: { reason, needsUser } } })

test('a failed turn is told before its status, its mark and the queue that it holds', () => {
  const failure = { message: 'HTTP 400' }
  const failed = {
    ...holding('paused'),
    turnsEnded: 1,
    lastTurn: { turn: 1, outcome: 'failed', at: LATER, sessionId: 's', failure },
    attention: { kind: 'failed', at: LATER },
  }
  expect(
    eventsOf(undefined, pane({ status: 'working' }), failed, { ...failed }, undefined),
  ).toMatchObject([
    { type: 'opened', host: 'box', pane: 'p', name: 'api', cwd: '/app' },
    { type: 'turn', turn: 1, outcome: 'failed', failure, at: LATER },
    { type: 'status', status: 'idle', previous: 'working' },
    { type: 'attention', kind: 'failed' },
    { type: 'held', reason: 'paused' },
    { type: 'closed', pane: 'p' },
  ])
})

test('a second question is news, and a queue that goes on by itself is not', () => {
  expect(typesOf(asking('a'), asking('b'))).toEqual(['question'])
  expect(typesOf(pane(), holding('busy', false), holding('asleep'), holding('question'))).toEqual(
    [],
  )
})

test('a dropped link is no restore, and what happened behind it is told once it returns', () => {
  expect(typesOf(pane(), outOfReach(pane()), pane())).toEqual(['link', 'link'])
  expect(typesOf(pane(), outOfReach(pane()), asking('a')).join(' ')).toBe(
    'link link status question attention',
  )
})

test('a remote that is first reached after the start has only its newer questions told', () => {
  expect(typesOf(outOfReach(pane()), asking('a', LONG_AGO))).toEqual(['link'])
  expect(typesOf(outOfReach(pane()), asking('a'))).toEqual(['link', 'question', 'attention'])
})

const MOVES = ['turn', 'turn', 'show', 'show', 'link', 'clear', 'close', 'answer'] as const

test('each new turn is told once and in order, whatever is seen of it', async () => {
  const history = fc.record({
    old: fc.nat(3),
    startsAs: fc.constantFrom('open', 'offline', 'closed'),
    moves: fc.array(fc.constantFrom(...MOVES), { maxLength: 40, size: 'max' }),
  })
  const property = fc.asyncProperty(history, async ({ old, startsAs, moves }) => {
    const turnAt = (turn, at) => ({ turn, at, outcome: 'finished', sessionId: 's' })
    const ledger = Array.from({ length: old }, (_, index) => turnAt(index + 1, LONG_AGO))
    let [isUp, isOpen, isCleared] = [startsAs !== 'offline', startsAs !== 'closed', false]
    // A stored copy, which may be behind.
    let copy = pane()
    const reads = []
    const told = []
    const follow = followEvents(
      () =>
        new Promise((resolve, reject) =>
          reads.push(() => (isUp && isOpen ? resolve([...ledger]) : reject(new Error('Gone')))),
        ),
      (event) => event.type === 'turn' && told.push(event.turn),
    )
    const show = () => {
      if (isUp)
        copy = pane({ turnsEnded: ledger.length, lastTurn: isCleared ? null : ledger.at(-1) })
      follow(stateOf(isOpen ? (isUp ? copy : outOfReach(copy)) : undefined))
    }
    const answer = async () => {
      reads.shift()?.()
      await settled()
    }
    show()
    for (const move of moves) {
      if (move === 'turn') ledger.push(turnAt(ledger.length + 1, LATER))
      if (move === 'clear') isCleared = !isCleared
      if (move === 'link') isUp = !isUp
      if (move === 'close') isOpen = !isOpen
      if (move === 'answer') await answer()
      else if (move !== 'turn') show()
    }
    ;[isUp, isOpen] = [true, true]
    show()
    while (reads.length > 0) await answer()
    expect(told).toEqual(ledger.slice(old).map(({ turn }) => turn))
  })
  await fc.assert(property, { seed: 1, numRuns: 500 })
})
