import { compareVersions } from 'compare-versions'
import { expect, test } from 'vitest'
import { versionRank } from './bundle'

test('ranks sort byte by byte as their versions do', () => {
  const versions = ['0.9.0', '0.10.0-beta.2', '0.10.0-beta.10', '0.10.0-rc.1', '0.10.0', '1.0.0']
  expect(versions.toReversed().sort(compareVersions)).toEqual(versions)
  const ranks = versions.map(versionRank)
  expect([...new Set(ranks)].sort()).toEqual(ranks)
  expect(versionRank('1.0.0+build-5')).toBe(versionRank('1.0.0'))
})
