import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AGENTS } from '../agents/registry'
import { checkVersion, judgeVersion } from './agent-version'

test.each([
  ['Hermes Agent v0.19.0 (2026.7.20)', '0.19.0, as tested'],
  ['v0.100.0', '0.100.0, newer than the tested 0.19.0'],
  ['0.9.1', '0.9.1, older than the tested 0.19.0'],
  ['usage: hermes', 'unknown; tested with 0.19.0'],
])('%s', (printed, detail) => {
  expect(judgeVersion(AGENTS.hermes, printed).detail).toBe(detail)
})

test('an older version is to be updated, and a newer one is not', () => {
  const { hermes } = AGENTS
  expect(judgeVersion(hermes, '0.9.1').advice).toContain(`Update it with ${hermes.installHint}`)
  expect(judgeVersion(hermes, '99.0.0').advice).not.toContain('Update')
})

const versionOf = (script, signal) =>
  checkVersion(
    AGENTS.hermes,
    { program: ['sh', '-c', script, 'sh'], args: [], cwd: '.', env: { PATH: process.env.PATH } },
    signal,
  )

test('a program whose --version fails is broken, in its own words', async () => {
  expect(await versionOf('echo node 18.2.0 is too old >&2; exit 1')).toEqual({
    isBroken: true,
    detail: '--version exited with 1',
    advice: expect.stringContaining('It said: node 18.2.0 is too old'),
  })
})

test('a program that hangs is said not to have answered', async () => {
  expect(await versionOf('sleep 60', AbortSignal.timeout(50))).toMatchObject({
    isBroken: false,
    detail: '--version did not answer in time',
  })
})

test('each tested version is the one that the tests install', () => {
  const pinned = (name) => readFileSync(`e2e/drivers/versions/${name}`, 'utf8')
  const [pythonName, pythonVersion] = pinned('requirements.txt').trim().split('==')
  const pins = { ...JSON.parse(pinned('package.json')).dependencies, [pythonName]: pythonVersion }
  for (const { id, packages, testedVersion } of Object.values(AGENTS))
    expect(testedVersion, id).toBe(packages.map((name) => pins[name]).find(Boolean))
})
