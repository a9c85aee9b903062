import { expect, test } from 'vitest'
import { withVisibleControls } from './visible-controls'

test('a command cannot hide or reorder a part of itself', () => {
  expect(withVisibleControls('ls \u202e; rm\r\u200b\n\té')).toBe(
    'ls <U+202E>; rm<U+000D><U+200B>\n\té',
  )
})
