// Every test that asserts on a status relies on these.
import { expect, test } from '@playwright/test'
import { runProgram } from '../support/run-program'

test('a program that a signal ends does not pass for one that succeeded', async () => {
  const statusOf = async (script: string) => (await runProgram(['sh', '-c', script], {})).status
  expect(await statusOf('exit 0')).toBe(0)
  expect(await statusOf('exit 3')).toBe(3)
  expect(await statusOf('kill -KILL $$')).toBe(137)
  expect(await statusOf('kill -TERM $$')).toBe(143)
})

test('a program that cannot start has no status', async () => {
  await expect(runProgram(['/no/such/program'], {})).rejects.toThrow('ENOENT')
})
