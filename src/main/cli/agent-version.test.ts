import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AGENTS } from '../agents/registry'
import { judgeVersion } from './agent-version'

test.each([
  ['Hermes Agent v0.19.0 (2026.7.20)', '0.19.0, as tested'],
  ['v0.100.0', '0.100.0, newer than the tested 0.19.0'],
  ['0.9.1', '0.9.1, older than the tested 0.19.0'],
  ['usage: hermes', 'unknown; tested with 0.19.0'],
])('%s', (printed, detail) => {
  expect(judgeVersion(AGENTS.hermes, printed).detail).toBe(detail)
})

test('each tested version is the one that the tests install', () => {
  const pinned = (name) => readFileSync(`e2e/drivers/versions/${name}`, 'utf8')
  const [pythonName, pythonVersion] = pinned('requirements.txt').trim().split('==')
  const pins = { ...JSON.parse(pinned('package.json')).dependencies, [pythonName]: pythonVersion }
  for (const { id, packages, testedVersion } of Object.values(AGENTS))
    expect(testedVersion, id).toBe(packages.map((name) => pins[name]).find(Boolean))
})
