import { expect, test } from 'vitest'
import { nothing } from '../../shared/protocol/fields'
import { METHODS } from '../../shared/protocol/methods'
import { checkedResult } from './incoming'

test('no method takes a malformed answer: it is refused by name, or dropped where none is due', () => {
  for (const [method, { result }] of Object.entries(METHODS)) {
    for (const answer of [{ junk: true }, 42]) {
      const check = () => checkedResult('box', method, answer)
      if (result === nothing) expect(check()).toBeUndefined()
      else expect(check).toThrow(`box answered "${method}" in a form that this Reprise cannot read`)
    }
  }
})

test("a newer host's extra fields and unknown values do not cost the answer", () => {
  const file = { path: 'a', from: null, lines: null }
  const changes = { root: '/', branch: null, base: 'HEAD', isWorktree: false, truncated: false }
  const sent = { ...changes, ahead: 2, files: [{ ...file, kind: 'conflicted' }, 'unreadable'] }
  expect(checkedResult('box', 'git.changes', sent)).toEqual({
    ...changes,
    files: [{ ...file, kind: 'modified' }],
  })
})
