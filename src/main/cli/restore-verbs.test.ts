import { expect, test } from 'vitest'
import { verdictOf } from './restore-verbs'

test.each([
  [[null], 'Safe to reboot: 1 of 1 panes.'],
  [[null, 'unprotected'], 'Not safe to reboot: 1 of 2 panes would come back.'],
  [['host-unreachable'], 'Not known to be safe to reboot: 1 of 1 panes could not be checked.'],
  [
    [null, 'host-unreachable', 'unprotected'],
    'Not safe to reboot: 1 of 3 panes could not be checked, and 1 would not come back.',
  ],
])('the verdict on %j', (reasons, verdict) => {
  expect(verdictOf({ panes: reasons.map((reason) => ({ ready: !reason, reason })) })).toBe(verdict)
})
