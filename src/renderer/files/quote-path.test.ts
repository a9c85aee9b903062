import { expect, test } from 'vitest'
import { quotePath } from './quote-path'

test.each([
  ['/srv/café/shot-1.png', '/srv/café/shot-1.png'],
  ['/srv/my notes $(date).txt', "'/srv/my notes $(date).txt'"],
  ["/srv/it's", String.raw`'/srv/it'\''s'`],
  [String.raw`/srv/a\b`, String.raw`'/srv/a'\\'b'`],
  [String.raw`C:\work\a.png`, String.raw`C:\work\a.png`],
  [String.raw`C:\my work\a.png`, String.raw`"C:\my work\a.png"`],
])('%s is inserted as %s', (path, inserted) => {
  expect(quotePath(path)).toBe(inserted)
})
