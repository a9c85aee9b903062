import { expect, test } from 'vitest'
import { summaryOf, troubleFirst } from './wording'

test('panes on a host that has not answered are counted as out of reach, not as failed', () => {
  const unheard = { state: 'blocked', reason: 'host-unreachable', actions: ['retry'] }
  const panes = [
    { agent: 'claude', restore: { state: 'confirmed', actions: [] } },
    { agent: 'claude', restore: unheard },
    { agent: null, restore: unheard },
  ]
  expect(summaryOf({ cause: 'reboot', host: 'local', panes })).toBe(
    '1 session and 1 shell out of reach. Restored 1 of 2 sessions after a reboot.',
  )
})

test('failures are named and listed first, also while the rest wait for the user', () => {
  const pane = (state, more = {}) => ({
    agent: 'claude',
    restore: { state, actions: [], warnings: [], ...more },
  })
  const inOrder = [
    pane('mismatch'),
    pane('blocked', { cutOff: true }),
    pane('partial'),
    pane('confirmed', { cutOff: true }),
    pane('pending', { actions: ['resume'] }),
  ]
  const report = {
    cause: 'reboot',
    host: 'local',
    panes: inOrder.slice(2).reverse().concat(inOrder.slice(0, 2)),
  }
  const trouble =
    '2 sessions not restored. 1 session came back with turns missing. 1 session cut off mid-turn.'
  expect(summaryOf(report)).toBe(`${trouble} Restored 1 of 5 sessions after a reboot. 1 asleep.`)
  expect(summaryOf({ ...report, asking: 'setting' })).toBe(
    `${trouble} 1 session can be restored after a reboot.`,
  )
  expect(troubleFirst(report.panes)).toEqual(inOrder)
})

test('a session is not counted as restored until it is confirmed', () => {
  const panes = ['confirmed', 'launched'].map((state) => ({
    agent: 'codex',
    restore: { state, actions: [] },
  }))
  expect(summaryOf({ cause: 'reboot', host: 'local', panes })).toBe(
    'Restored 1 of 2 sessions after a reboot. 1 started, but not confirmed yet.',
  )
})
