// The real Claude Code, started through npm's shim. Wine garbles its screen, so these go by the model.
import { expect, test, type WindowsReprise } from './support/reprise'
import { running, startBystander } from './support/scripts'
import { NODE } from './support/wine'

/** @returns the whole conversation that reached the model */
async function takeTurn(reprise: WindowsReprise, pane: string, prompt: string): Promise<string> {
  const { model } = reprise.machine
  await reprise.untilStatus(pane, 'idle')
  await reprise.untilText(pane, 'shift+tab')
  const answer = model.hold(prompt)
  await reprise.enter(pane, prompt)
  await reprise.untilStatus(pane, 'working')
  await answer.requested
  answer.release()
  await reprise.untilStatus(pane, 'idle')
  // Waits for the agent's last write.
  await reprise.call('pane.turns', { pane })
  return model.conversationFor(prompt)
}

async function startConversation(reprise: WindowsReprise) {
  const cwd = reprise.machine.folder('Mes données à trier')
  const host = await reprise.start()
  const pane = await reprise.open(['claude'], { cwd })
  await takeTurn(reprise, pane, 'remember walnut')
  const { sessionId } = await reprise.pane(pane)
  expect(sessionId).toBeTruthy()
  const expectResumed = async (): Promise<void> => {
    await reprise.until(pane, { sessionId, cwd, restore: { state: 'confirmed' } })
    const conversation = await takeTurn(reprise, pane, 'recall it')
    expect(conversation).toContain('remember walnut')
    expect(conversation).toContain('noted walnut')
    expect(await agentsOf(reprise)).toHaveLength(1)
  }
  return { host, pane, expectResumed }
}

async function agentsOf(reprise: WindowsReprise) {
  return (await reprise.processes()).filter(({ argv }) => /claude\.exe$/i.test(argv[0] ?? ''))
}

test('Claude Code resumes after a reboot', async ({ reprise }) => {
  const { expectResumed } = await startConversation(reprise)
  await reprise.reboot()
  await expectResumed()
})

test('Claude Code resumes after its host alone is killed', async ({ reprise }) => {
  const { host, expectResumed } = await startConversation(reprise)
  const connection = await reprise.client()
  expect(await reprise.run([NODE, '--eval', `process.kill(${host})`])).toMatchObject({ status: 0 })
  await connection.closed
  await reprise.start()
  await expectResumed()
})

test('Claude Code sleeps and wakes, and a bystander stays', async ({ reprise }) => {
  const bystander = await startBystander(reprise)
  const { pane, expectResumed } = await startConversation(reprise)
  await reprise.json('pane', 'sleep', pane)
  await expect.poll(() => agentsOf(reprise)).toEqual([])
  expect(await running(reprise, bystander)).toEqual([bystander])
  await reprise.json('pane', 'retry', pane)
  await expectResumed()
})
