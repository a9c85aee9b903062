// Agents that take the cursor out of their input when the user goes to another pane.
import { openAgent } from '../support/open-agent'
import { expect, test } from '../support/reprise'
import { view } from '../support/viewer'

const FOCUS_OUT = '\x1b[O'

for (const agent of ['hermes', 'gemini', 'qwen', 'copilot']) {
  test(`${agent} takes a queued prompt in a pane that the user has left, but not behind a draft @long`, async ({
    reprise,
  }) => {
    const id = await openAgent(reprise, agent)
    const { terminal, type } = await view(reprise, id)
    const prompt = (text: string) => reprise.cli('pane', 'prompt', id, text, '--wait')
    // Copilot only hides its cursor. The others, of which two always hide it, move it away.
    const hasLeftInput = () =>
      agent === 'copilot'
        ? terminal._core.coreService.isCursorHidden
        : terminal.buffer.active.cursorX === 0
    const leave = async () => {
      await expect.poll(() => terminal.modes.sendFocusMode).toBe(true)
      type(FOCUS_OUT)
      await expect.poll(hasLeftInput).toBe(true)
    }
    await leave()
    expect(await prompt('remember otter')).toMatchObject({ status: 0, stdout: 'noted otter\n' })

    type('zqx')
    await reprise.untilText(id, 'zqx')
    await leave()
    expect((await prompt('remember heron')).stderr).toContain('Something is typed')
  })
}
