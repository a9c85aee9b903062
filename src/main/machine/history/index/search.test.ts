import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratchStores } from './test-support/stores'

const marked = ({ snippet, match }) => match.ranges.map((range) => snippet.slice(...range))

const TEXT = `Call getUserName() in src/main/HTTPServer.ts, then user_id. Use C++ with --force or a?.b => c.
  Le café de Zoë, STRASSE und Größe. 東京都の天気は晴れです。한국어 문장 ภาษาไทยง่าย ΟΔΟΣ 🚀 v1.2.3 don’t GitHub.com $HOME`

test.each([
  ['getUserName', 'getUserName'],
  ['getusername', 'getUserName'],
  ['get_user_name', 'getUserName'],
  ['UserName', 'UserName'],
  ['getUserName()', 'getUserName()'],
  ['getUserN', 'getUserN'],
  ['src/main/httpserver.ts', 'src/main/HTTPServer.ts'],
  ['server', 'Server'],
  ['/main/', '/main/'],
  ['user_id', 'user_id'],
  ['C++', 'C++'],
  ['--force', '--force'],
  ['force?', 'force'],
  ['=>', '=>'],
  ['?.', '?.'],
  ['cafe', 'café'],
  ['CAFE\u0301', 'café'],
  ['zoe', 'Zoë'],
  ['straße', 'STRASSE'],
  ['grosse', 'Größe'],
  ['天気', '天気'],
  ['京', '京'],
  ['晴れ', '晴れ'],
  ['한국'.normalize('NFD'), '한국'],
  ['ไทย', 'ไทย'],
  ['οδός', 'ΟΔΟΣ'],
  ['🚀', '🚀'],
  ['ｖ１.２', 'v1.2'],
  ["don't", 'don’t'],
  ['github.com', 'GitHub.com'],
  ['$home', '$HOME'],
  ['"le café de"', 'Le café de'],
])('%s finds %s', (query, found) => {
  const stores = scratchStores()
  stores.claude(1, ['first', TEXT])
  expect(stores.list({ query }).sessions.map(marked)).toEqual([[found]])
})

test.each([
  'c#',
  '--user',
  'orce',
  '<=',
  '気天',
  '"de le"',
  'cafe missing',
  'NEAR(a b)',
  'a OR zzz',
  '"',
  '*',
  'text:cafe',
])('%s finds nothing there', (query) => {
  const stores = scratchStores()
  stores.claude(1, ['first', TEXT])
  expect(stores.list({ query }).sessions).toEqual([])
})

test('a title, a whole word and words that stand together rank first', () => {
  const { claude, titles } = scratchStores()
  const filler = 'filler '.repeat(2000)
  claude(1, ['login bug', 'x'])
  claude(2, ['together', 'the login has a bug'])
  claude(3, ['apart', `login ${filler}`, `${filler} bug`])
  claude(4, ['begun', `logins ${filler}`, `${filler} bugfix`])
  claude(5, ['half', 'login'])
  expect(titles({ query: 'login bug' })).toEqual(['login bug', 'together', 'apart', 'begun'])
})

test('any query is valid, and any stretch of a text finds that text', () => {
  const stores = scratchStores()
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 4 }),
    fc.string({ unit: 'binary', maxLength: 2 }),
    fc.constantFrom(
      '"',
      '*',
      'AND',
      'aB',
      '(',
      ')',
      '-',
      '^',
      ':',
      'é',
      'İ',
      'ß',
      '語',
      '\0',
      '\ud800',
    ),
  )
  const word = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''))
  let count = 0
  fc.assert(
    fc.property(word, (text) => {
      stores.claude(1, [`turn ${count++}`, `before ${text} after`])
      const { sessions } = stores.list({ query: `before ${text}` })
      expect(sessions).toHaveLength(1)
      expect(marked(sessions[0])).not.toContain('')
    }),
    { seed: 5, numRuns: 400 },
  )
})
