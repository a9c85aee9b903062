import { expect, test } from 'vitest'
import { awaitPrompt } from './await-prompt'

/** A pane whose turn has just ended as interrupted, and gets `later` as its outcome once it is waited on. */
function interruptedPane(later, fields = {}) {
  const turn = { number: 1, promptId: 'q', outcome: 'interrupted', endedAt: Date.now(), ...fields }
  return {
    state: { turns: [turn], queue: [] },
    async until(isMet) {
      if (!isMet()) turn.outcome = later
      return isMet()
    },
  }
}

test.each(['failed', 'interrupted'])(
  'a turn that looks interrupted is given as %s, once its error has had time to come',
  async (outcome) => {
    expect(await awaitPrompt({}, interruptedPane(outcome), 'q', 1000)).toMatchObject({ outcome })
  },
)

test('a turn that was cut off is not waited on', async () => {
  const pane = interruptedPane('failed', { wasCutOff: true })
  expect(await awaitPrompt({}, pane, 'q', 1000)).toMatchObject({ outcome: 'interrupted' })
})
