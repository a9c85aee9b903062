import { expect, test } from 'vitest'
import { summaryOf } from './wording'

test('panes on a host that has not answered are counted as out of reach, not as failed', () => {
  const unheard = { state: 'blocked', reason: 'host-unreachable', actions: ['retry'] }
  const panes = [
    { agent: 'claude', restore: { state: 'confirmed', actions: [] } },
    { agent: 'claude', restore: unheard },
    { agent: null, restore: unheard },
  ]
  expect(summaryOf({ cause: 'reboot', host: 'local', panes })).toBe(
    'Restored 1 of 2 sessions after a reboot. 2 panes out of reach.',
  )
})
