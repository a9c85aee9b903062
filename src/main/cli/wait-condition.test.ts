import { expect, test } from 'vitest'
import { failureOf, isMet, whyNever } from './wait-condition'

const pane = (status, restore = {}, fields = {}) => ({
  ...{ id: 'p', host: 'local', offline: false, status, exitStatus: null },
  restore: { state: 'live', message: null, actions: [], ...restore },
  ...fields,
})
const SLEEPING = { state: 'pending', actions: ['resume'] }
const BLOCKED = { state: 'blocked', message: 'Its folder has gone.' }
const [idle, confirmed] = [{ status: ['idle'] }, { restore: ['confirmed'] }]
const away = pane('idle', BLOCKED, { host: 'box', offline: true })
const link = (state) => ({ remotes: [{ name: 'box', state }] })
const why = (one, wanted, hadAgent = false, state = {}) =>
  whyNever(one, wanted, { first: one, hadAgent }, state)

test.each([
  ['a shell that an agent may be typed into', why(pane('shell'), idle)],
  ['a pane that waits its turn in a restore', why(pane('asleep', { state: 'pending' }), idle)],
  [
    'a restore that asks first',
    why(pane('asleep', SLEEPING), confirmed, false, {
      report: { asking: 'setting', panes: [{ id: 'p' }] },
    }),
  ],
  ['a wake', why(pane('asleep', { ...SLEEPING, isUnderWay: true }), idle)],
  ['a retry', why(pane('asleep', { ...BLOCKED, isUnderWay: true }), confirmed)],
  [
    'a prompt with a time',
    why(pane('asleep', SLEEPING, { queue: { hold: { needsUser: false } } }), idle),
  ],
  ['a question', why(pane('waiting'), idle)],
  ['a link that is tried again', why(away, idle, true, link('offline'))],
  ['a remote before its reboot', why(pane('idle', { state: 'fresh' }, { host: 'box' }), confirmed)],
  ['text from the shell behind a record', why(pane('asleep', SLEEPING), { text: 'done' })],
])('a wait goes on through %s', (_what, cause) => {
  expect(cause).toBeNull()
})

test.each([
  ['It is asleep, and nothing', why(pane('asleep', SLEEPING), idle)],
  ['Its agent has stopped', why(pane('asleep', SLEEPING), { text: 'done' }, true)],
  ['Its agent has ended', why(pane('shell'), idle, true)],
  ['blocked. Its folder has gone', why(pane('asleep', BLOCKED), confirmed)],
  ['ended as mismatch', why(pane('idle', { state: 'mismatch' }), confirmed)],
  ['box is disconnected', why(away, idle, true, link('stopped'))],
  ['command was lost', why(pane('shell', {}, { runAgain: ['make'] }), { exit: true })],
  ['too old', why(pane('shell', {}, { exitStatus: undefined }), { exit: true })],
])('a wait ends early with "%s"', (expected, cause) => {
  expect(cause).toContain(expected)
})

test('a failed turn fails a wait for idle, but not once the agent has been started again', () => {
  const lastTurn = { outcome: 'failed', failure: { message: 'HTTP 400' } }
  expect(failureOf(pane('idle', {}, { lastTurn }), idle)).toContain('failed. HTTP 400')
  const restarted = pane('idle', {}, { lastTurn: { ...lastTurn, isOfEarlierRun: true } })
  expect(failureOf(restarted, idle)).toBeNull()
})

test('an agent is not idle while a draft keeps a queued prompt from it', () => {
  const heldBy = (reason) =>
    pane('idle', {}, { queue: { prompts: [], hold: { reason, needsUser: true, message: 'Why.' } } })
  expect([isMet(heldBy('draft'), idle), isMet(heldBy('paused'), idle)]).toEqual([false, true])
  expect(why(heldBy('draft'), idle)).toBe('A prompt is held in its queue. Why.')
})
