import { expect, test } from 'vitest'
import { gatherEvidence } from './evidence'

test.each([
  ['the first session', null, {}, 'new'],
  ['a session that the store lacks', 'old', {}, undefined],
  ['a session that the store has', 'old', { stored: ['new'] }, 'new'],
  ['a session that has taken a prompt', 'old', { prompts: [{ text: 'go', at: 2 }] }, 'new'],
])('%s', async (_, known, { stored = [], prompts = [] }, expected) => {
  const agent = {
    inspect: async () => ({ session: { id: 'new', store: '/store' }, isIdle: true }),
    recentPrompts: () => prompts,
    findSession: async (session) => ({
      kind: stored.includes(session.id) ? 'found' : 'missing',
      session,
    }),
  }
  const evidence = await gatherEvidence(agent, { env: {}, terminal: { known } }, 1)
  expect(evidence?.session.id).toBe(expected)
})
