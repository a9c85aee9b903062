import { expect, test, vi } from 'vitest'
import { agentRefusal, downgradeRefusal, readinessCaveats } from './compatibility'

vi.mock('../machine/host/version', () => ({ VERSION: '0.9.0', CAPABILITIES: [] }))

const refusalOf = (version) => downgradeRefusal('devbox', { version })

test('versions are ordered by number, and a pre-release comes before its release', () => {
  for (const version of ['0.1.10', '0.9.0-beta.10', '0.9.0', '0.9.0+build-5'])
    expect(refusalOf(version)).toBeNull()
  for (const version of ['0.9.1', '0.10.0-beta.2', '0.10.0', '10.0.0'])
    expect(refusalOf(version)).toContain(`runs Reprise ${version}, which is newer`)
})

test('a host with a version that cannot be ordered is not replaced', () => {
  expect(refusalOf('nightly')).toContain('gives its version as "nightly"')
})

test('a host with no ledger of turns is not taken to have checked them', () => {
  expect(readinessCaveats('devbox', { version: '0.1.0', capabilities: [] })).toEqual([
    expect.stringContaining('on devbox does not check that every turn comes back'),
  ])
  expect(readinessCaveats('devbox', { version: '0.2.0', capabilities: ['turns.v1'] })).toEqual([])
})

test('a host that can only launch an agent is sent new conversations, and no resume', () => {
  const listing = (kind) => ({ version: '0.1.0', capabilities: [`agent-session.amp-${kind}.v1`] })
  expect(agentRefusal('devbox', listing('launch'), 'amp', null)).toBeNull()
  expect(agentRefusal('devbox', listing('launch'), 'amp', 'T-1')).toContain('cannot resume Amp')
  expect(agentRefusal('devbox', listing('resume'), 'amp', 'T-1')).toBeNull()
  expect(agentRefusal('devbox', listing('launch'), 'claude', null)).toContain('does not know')
})
