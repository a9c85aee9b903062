import { expect, test } from 'vitest'
import { isAtRest } from './moving'
import { launchOf, sessionOf, World } from './test-support/world'

function sleepingPane() {
  const world = new World({ launch: launchOf('claude', 'l0'), session: sessionOf('a') })
  world.send({ kind: 'restore-decided', decision: 'leave-asleep' })
  world.settle()
  return world
}

test('keys that are typed during a move are said to be held, and wake nothing', () => {
  const world = sleepingPane()
  world.send({ kind: 'leaving-set', leaving: { move: 'm', to: 'box' } })
  world.press('fix')
  world.settle()
  expect(world.state.agent).toBe(null)
  expect(world.view.keys).toMatchObject({
    text: 'fix',
    message: 'Claude Code is moving. What you type is held for it.',
  })
})

test('an agent that asks something before it resumes can be moved on', () => {
  const world = sleepingPane()
  world.press('x')
  world.settle()
  expect(isAtRest(world.state)).toBe(false)
  world.wait(1000)
  world.look('dialog')
  expect(isAtRest(world.state)).toBe(true)
})
