// Prompts go through the queue, whole and once. Each step is a column of the support table.
import { LONGEST_PROMPT } from '../../src/shared/protocol/queue-schemas'
import { DRIVERS } from '../support/agent-driver'
import { openAgent } from '../support/open-agent'
import { AWKWARD_TEXTS, longText, QueueCases } from '../support/queue-cases'
import { expect, test } from '../support/reprise'

const FIRST_PROMPT = '--help me, and\nremember walrus'

for (const [agent, { longestPrompt = LONGEST_PROMPT }] of Object.entries(DRIVERS)) {
  test.describe(agent, () => {
    test.slow()

    test('takes queued prompts', async ({ machine, reprise }) => {
      const pane = await openAgent(reprise, agent, FIRST_PROMPT)
      const cases = new QueueCases(reprise, machine, agent, pane)

      await test.step('prompts', async () => {
        await cases.firstPrompt(FIRST_PROMPT)
        await cases.whileItWorks(AWKWARD_TEXTS)
        await cases.behindDraft()
        await cases.behindQuestion()
        await cases.toSleepingPane()
        await cases.throughReboot(() => reprise.reboot())
      })
      await test.step('failures', () => cases.afterFailure())
      await test.step('longest', async () => {
        const tooLong = { pane, promptId: 'long', text: longText(longestPrompt + 1) }
        await expect(reprise.call('pane.prompt', tooLong)).rejects.toThrow('Put the text in a file')
        await cases.send(longText(longestPrompt))
      })
    })
  })
}
