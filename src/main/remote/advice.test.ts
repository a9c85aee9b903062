import { expect, test } from 'vitest'
import { loginWarnings } from '../platform/linux/logind'
import { adviceFrom, withAdviceFrom } from './advice'

const RUN = 'Run "reprise doctor".'
const RUN_THERE = 'Run "reprise doctor --host box".'

test('each command of a warning says where it is to be run', () => {
  const policy = { user: 'dev', lingers: false, killsAtLogout: true }
  expect(adviceFrom('box', loginWarnings(policy, 'absent', false).at(-1))).toContain(
    '"sudo loginctl enable-linger dev" on box, then "reprise host install --host box", then "reprise host restart --host box".',
  )
})

test('what is to run at boot is to run on the remote', () => {
  const policy = { user: 'dev', lingers: false, killsAtLogout: false }
  expect(adviceFrom('box', loginWarnings(policy, 'unsupported', false)[0])).toContain(
    'run "reprise host start" on box at boot',
  )
})

test.each([
  'Have it run "reprise track".',
  'It is in use by another "reprise ask" or delete.',
  RUN_THERE,
])('%s is left as it is', (text) => {
  expect(adviceFrom('box', text)).toBe(text)
})

test("a host's words are changed at any depth, and nobody else's", () => {
  const answer = (advice) => ({
    title: RUN,
    data: new Uint8Array([1]),
    unprotected: advice,
    restore: { message: null, warnings: [advice], missing: [{ prompt: RUN }] },
    sessions: [{ refusals: { resume: advice }, snippet: RUN }],
  })
  expect(withAdviceFrom('box', answer(RUN))).toEqual(answer(RUN_THERE))
})
