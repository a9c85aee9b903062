import { expect, test } from 'vitest'
import { TurnKeeper } from './turn-keeper'

/** A pane with one turn that has ended unexplained, and a store that `observe` answers for. */
async function outcomeAfterTwoLooks(observe) {
  const turn = { number: 1, sessionId: 's', startedAt: 1, endedAt: 2, outcome: null, mark: null }
  const tell = (outcome) => {
    pane.state.turns = [{ ...turn, debt: 'owed', outcome }]
  }
  const pane = {
    ...{ id: 'p_1', agent: null, record: { cwd: '/' }, state: {} },
    dispatch: (event) => event.kind === 'outcome-seen' && tell(event.outcome),
  }
  tell(null)
  const keeper = new TurnKeeper({
    stores: {
      kept: { sync: async () => {} },
      observeOutcome: async () => ({ outcome: observe(tell) }),
    },
    login: { base: async () => ({}) },
    copies: { copy: async () => null },
    log: expect.unreachable,
  })
  keeper.keep(pane, { agent: 'qwen', session: { id: 's', store: '/store' }, after: 'claim' })
  await keeper.settle()
  await keeper.stop()
  return pane.state.turns[0].outcome
}

test('an error that is logged after the first look still fails the turn', async () => {
  const answers = ['interrupted', 'failed']
  expect(await outcomeAfterTwoLooks(() => answers.shift())).toBe('failed')
})

test('a hook that comes while the store is being read has the last word', async () => {
  const outcome = await outcomeAfterTwoLooks((tell) => {
    tell('failed')
    return 'interrupted'
  })
  expect(outcome).toBe('failed')
})

test('a turn that looked interrupted is judged again after it has its mark', async () => {
  const turn = { number: 1, sessionId: 'a', endedAt: 2, outcome: null, mark: null, debt: 'owed' }
  const pane = {
    id: 'p',
    record: { cwd: '/' },
    state: { turns: [turn] },
    dispatch: ({ kind, outcome }) =>
      Object.assign(turn, kind === 'outcome-seen' ? { outcome } : { mark: 'end' }),
  }
  let logged = 'interrupted'
  const keeper = new TurnKeeper({
    stores: { kept: { sync: async () => {} }, observeOutcome: async () => ({ outcome: logged }) },
    login: { base: async () => ({}) },
    copies: { copy: async () => null },
    log: (line) => expect.unreachable(line),
  })
  keeper.keep(pane, { agent: 'qwen', session: { id: 'a', store: '/store' }, after: 'turn' })
  await keeper.settle()
  expect(turn).toMatchObject({ outcome: 'interrupted', mark: 'end' })
  logged = 'failed'
  await keeper.stop()
  expect(turn.outcome).toBe('failed')
})
