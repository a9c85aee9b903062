import { expect, test } from 'vitest'
import { approvalWait } from './approval'
import { lastWords } from './failures'

const ACCEPTED =
  'debug1: sshconnect2.c:input_userauth_pk_ok():718 (pid=7): Server accepts key: id ED25519\n'
const VISIT = 'To sign in, visit https://login.example.com/a/1f'

test.each([
  ['', null],
  ["Warning: Permanently added 'box' (ED25519) to the list of known hosts.\n", null],
  [ACCEPTED, { limitMs: 60_000, words: '' }],
  [`${ACCEPTED}Confirm user presence`, { limitMs: 60_000, words: 'Confirm user presence' }],
  [`Welcome.\n\n${VISIT}\n`, { limitMs: 600_000, words: `Welcome.\n${VISIT}` }],
])('after %j a sign-in waits for %j', (stderr, wait) => {
  expect(approvalWait(stderr)).toEqual(wait)
})

test('an address is shown, however much is printed before and after it', () => {
  const filler = 'filler\n'.repeat(100)
  for (const stderr of [filler + VISIT, `${VISIT}\n${filler}`, `${filler}${VISIT}\n${filler}`]) {
    const lines = approvalWait(stderr).words.split('\n')
    expect(lines).toContain(VISIT)
    expect(lines).toHaveLength(20)
  }
})

test("ssh's debug lines are no part of the reason for a failure", () => {
  expect(lastWords({ status: 255, stderr: `${ACCEPTED}Connection closed.\n` })).toBe(
    'Connection closed.',
  )
})
