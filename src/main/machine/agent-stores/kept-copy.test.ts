import { appendFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { fixture, put, scratchFolder } from '../../agents/test-support'
import { recordedStore } from '../../agents/test-support/recorded-stores'
import { keepSession, reviewSession } from './kept-copy'

test('a compaction that lands between comparing and copying counts as a rewrite', () => {
  const { session, file } = recordedStore('grok')
  const address = { key: { agent: 'grok', ...session }, shelf: scratchFolder() }
  const keep = () => keepSession({ ...address, title: null, care: 'quick', stretch: null })
  const { mark } = keep()

  const { compare } = AGENTS.grok.keeping
  const spy = vi.spyOn(AGENTS.grok.keeping, 'compare').mockImplementationOnce((...args) => {
    const standing = compare(...args)
    appendFileSync(file, fixture('grok', 'updates-later.jsonl'))
    put(join(dirname(file), 'chat_history.jsonl'), fixture('grok', 'chat-compacted.jsonl'))
    return standing
  })
  onTestFinished(() => spy.mockRestore())

  expect(keep()).toMatchObject({ standing: 'rewritten', earlierMark: null })
  expect(
    reviewSession({ ...address, isGone: false, marks: [mark], unmarkedSince: null }),
  ).toMatchObject({ reached: [false], rewrittenAt: expect.any(Number) })
})
