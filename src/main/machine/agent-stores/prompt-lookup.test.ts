import { expect, test } from 'vitest'
import { lookUpPrompt } from './prompt-lookup'

const SINCE = Date.UTC(2026, 0, 1)

/** Each line is a role, a text, and its time in milliseconds after Enter. */
function lookUp(...lines) {
  const steps = lines.map(([role, text, ms]) => ({
    entries: [{ role, text }],
    time: ms === undefined ? undefined : SINCE + ms,
  }))
  const agent = { keeping: { readAfter: () => steps } }
  return lookUpPrompt(agent, { session: {}, text: 'go on', since: SINCE })
}

test("a prompt's answer is the last message of its own turn", () => {
  expect(
    lookUp(
      ['user', 'go\n on ', 5],
      ['assistant', 'looking', 6],
      ['assistant', 'done', 7],
      ['user', 'more', 8],
      ['assistant', 'other', 9],
    ),
  ).toEqual({ isHeld: true, answer: 'done' })
})

test('a file that the agent added to the message is not the next prompt', () => {
  const found = lookUp(['user', 'go on', 5], ['user', '# A file', 5], ['assistant', 'done', 7])
  expect(found).toEqual({ isHeld: true, answer: 'done' })
})

test.each([
  ['an empty store', [], false],
  ['the same words long before', [['user', 'go on', -5000]], false],
  ['the same words within the rounding of a time', [['user', 'go on', -400]], null],
  ['the same words with no time', [['user', 'go on']], null],
  ['other words since', [['user', 'go on, with a file expanded', 5]], null],
])('with %s, the store does not claim the prompt', (_, lines, isHeld) => {
  expect(lookUp(...lines).isHeld).toBe(isHeld)
})
