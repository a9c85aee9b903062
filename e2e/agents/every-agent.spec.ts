// The reboot case for every agent that can run here, all at once.
import { DRIVERS } from '../support/agent-driver'
import { expect, test } from '../support/reprise'

test('every agent gets its own conversation back, side by side', async ({ reprise }) => {
  test.setTimeout(900_000)
  const agents = Object.keys(DRIVERS)
  await reprise.json('hooks', 'install')
  await reprise.start()
  const panes = new Map<string, { pane: string; sessionId: string }>()
  for (const agent of agents) {
    const pane = await reprise.open(undefined, { agent })
    panes.set(agent, { pane, sessionId: await reprise.remember(pane, `${agent}word`) })
  }
  expect(await reprise.json('check')).toMatchObject({ ready: true })

  await reprise.reboot()
  for (const [agent, { pane, sessionId }] of panes) {
    const conversation = await reprise.recall(pane)
    expect(agents.filter((one) => conversation.includes(`remember ${one}word`))).toEqual([agent])
    expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ agent, sessionId })
  }
})

test('agents that harm each other by starting together are restored in turn @long', async ({
  reprise,
}) => {
  await reprise.json('hooks', 'install')
  await reprise.start()
  const panes: Record<string, string> = {}
  for (const word of ['otter', 'heron']) {
    panes[word] = await reprise.open(['gemini'])
    await reprise.remember(panes[word], word)
  }

  await reprise.reboot()
  let mostStarting = 0
  await (await reprise.client()).subscribe((state) => {
    const starting = Object.values(state.panes).filter(
      ({ restore }) => restore.state === 'launched',
    )
    mostStarting = Math.max(mostStarting, starting.length)
  })
  for (const [word, pane] of Object.entries(panes))
    expect(await reprise.recall(pane)).toContain(`remember ${word}`)
  expect(mostStarting).toBe(1)
})
