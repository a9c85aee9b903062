import { expect, test } from 'vitest'
import { addressOf, withoutCredentials } from './clones'

test.each([
  ['https://made-up-token@example.com/team/api.git', 'https://example.com/team/api.git'],
  ['https://me:hunter2@example.com/team/api', 'https://example.com/team/api'],
  ['ssh://git@example.com/team/api', 'ssh://git@example.com/team/api'],
  ['git@example.com:team/api.git', 'git@example.com:team/api.git'],
])('%s travels as %s', (url, sent) => {
  expect(withoutCredentials(url)).toBe(sent)
})

test("a repository's addresses are one, and another's is not", () => {
  const urls = [
    'https://example.com/team/api.git',
    'git@example.com:team/api',
    'ssh://git@example.com/team/api/',
  ]
  expect(new Set(urls.map(addressOf)).size).toBe(1)
  expect(addressOf('https://example.com/team/api-2')).not.toBe(addressOf(urls[0]))
})
