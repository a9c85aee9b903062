// A session's tokens, against what the mock model reported.
import { DRIVERS } from '../support/agent-driver'
import { createMachine } from '../support/machine'
import { test as base, expect } from '../support/reprise'

const [INPUT, OUTPUT] = [1200, 34]
const usage = {
  ...{ prompt_tokens: INPUT, input_tokens: INPUT, promptTokenCount: INPUT },
  ...{ completion_tokens: OUTPUT, output_tokens: OUTPUT, candidatesTokenCount: OUTPUT },
}
const WITHOUT_COUNTS = ['copilot', 'grok']

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  machine: async ({}, use) => {
    const machine = await createMachine({
      async ownAnswer({ prompt, tools }) {
        const word = [...prompt.matchAll(/remember (\w+)/g)].at(-1)?.[1]
        return word && tools.length > 0 ? { content: `noted ${word}`, usage } : undefined
      },
    })
    await use(machine)
    await machine.dispose()
  },
})

for (const agent of Object.keys(DRIVERS).filter((id) => !WITHOUT_COUNTS.includes(id))) {
  test(`${agent}: tokens add up over turns, also across a reboot @long`, async ({ reprise }) => {
    await reprise.json('hooks', 'install')
    await reprise.start()
    const pane = await reprise.open(undefined, { agent })
    const tokens = () => reprise.call('pane.tokens', { pane })
    expect(await tokens()).toBeNull()
    await reprise.remember(pane, 'otter')
    await expect.poll(tokens).toEqual({ input: INPUT, output: OUTPUT, cacheRead: 0, cacheWrite: 0 })
    expect(await reprise.json('pane', 'tokens', pane)).toEqual(await tokens())
    await reprise.reboot()
    await reprise.remember(pane, 'heron')
    await expect.poll(tokens).toMatchObject({ input: 2 * INPUT, output: 2 * OUTPUT })
  })
}
