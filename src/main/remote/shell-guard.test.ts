import { expect, test } from 'vitest'
import { ShellGuard } from './shell-guard'

const restore = { state: 'pending', warnings: [], actions: ['resume'] }
const asleep = { id: 'p', host: 'box', agent: 'claude', status: 'asleep', restore }
const running = { ...asleep, status: 'idle', restore: { ...restore, state: 'confirmed' } }

test("keys reach a sleeping pane's shell only from Ctrl+Z until its agent next runs", () => {
  const guard = new ShellGuard(() => {})
  const keepsBack = (pane, keys) => guard.keepsBack(pane, Buffer.from(keys))
  expect([keepsBack(asleep, 'ls\r'), keepsBack(running, 'ls\r')]).toEqual([true, false])
  expect(guard.describe(asleep).restore.actions).toEqual(['resume', 'open-shell'])
  expect([keepsBack(asleep, '\x1a'), keepsBack(asleep, 'ls\r')]).toEqual([true, false])
  expect(guard.describe(asleep).keys.route).toBe('shell')
  expect(guard.describe(running)).toBe(running)
  expect(keepsBack(asleep, 'ls\r')).toBe(true)
})
