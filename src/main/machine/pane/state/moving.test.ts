import { expect, test } from 'vitest'
import { isAtRest } from './moving'
import { launchOf, sessionOf, World } from './test-support/world'

test('an agent that asks something before it resumes can be moved on', () => {
  const world = new World({ launch: launchOf('claude', 'l0'), session: sessionOf('a') })
  world.send({ kind: 'restore-decided', decision: 'leave-asleep' })
  world.settle()
  world.press('x')
  world.settle()
  expect(isAtRest(world.state)).toBe(false)
  world.wait(1000)
  world.look('dialog')
  expect(isAtRest(world.state)).toBe(true)
})
