// An agent's conversation moves to another user's machine and back, or Reprise says why it cannot.
import { requireAgent, whyUnmovable } from '../../src/main/agents/lookup'
import { DRIVERS } from '../support/agent-driver'
import { addHost, thereAndBack, turnOn } from '../support/moves'
import { openAgent } from '../support/open-agent'
import { expect, test } from '../support/remote'

for (const agent of Object.keys(DRIVERS)) {
  test.describe(agent, () => {
    test.slow()

    test('moves @privileged', async ({ machine, reprise, remote }) => {
      const descriptor = requireAgent(agent)
      const { moving } = descriptor
      const pane = await openAgent(reprise, agent)
      const box = await addHost(reprise, remote, [agent])
      await test.step('move', async () => {
        const refusal = whyUnmovable(descriptor)
        if (!refusal)
          return thereAndBack(reprise, box, pane, {
            isTold: typeof moving === 'object' && 'tell' in moving,
          })
        await turnOn(reprise, machine, pane, 'walrus')
        expect((await reprise.cli('pane', 'move', pane, '--to', 'box')).stderr).toContain(refusal)
        expect(await reprise.pane(pane)).toMatchObject({ host: 'local', status: 'idle' })
      })
    })
  })
}
