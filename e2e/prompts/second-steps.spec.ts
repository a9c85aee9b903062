// What the window shows after the user has acted on an agent's need, with real Claude Code.
import { ANSWERABLE } from '../support/asking'
import { expect, test } from '../support/window'

test('a denied agent takes a reply in the inbox, and a continued one leaves it @long', async ({
  desktop,
  machine: { model, project },
  reprise,
}) => {
  const window = await desktop.launch(project)
  await window.focusedPane()
  const id = await reprise.open(ANSWERABLE.claude, { focus: false })
  const entry = window.inboxEntry(id)
  model.callTool('remember otter', 'Bash', { command: 'touch made' })
  await reprise.prompt(id, 'remember otter')
  await window.shortcut('agent.overview')
  await entry.getByRole('button', { name: 'Deny' }).click()
  await expect(entry).toContainText('stopped at your denial')

  // Claude Code tries again.
  for (let count = 0; count < 10; count++) model.fail('badly')
  await entry.getByRole('textbox', { name: 'Reply' }).fill('end badly')
  await window.page.keyboard.press('Enter')
  await expect(entry).toContainText('The mock model refused')

  const turn = model.hold('You were interrupted')
  await entry.getByRole('button', { name: 'Continue' }).click()
  await turn.requested
  await expect(window.page.getByRole('list', { name: 'Working' })).toContainText('Claude Code')
  await expect(entry).toHaveCount(0)
})

test('Send to several panes tells of a draft in the way, and Quit and the inbox of an open question @long', async ({
  desktop,
  machine: { model, project },
  reprise,
}) => {
  let window = await desktop.launch(project)
  await window.focusedPane()
  const asking = await reprise.open(ANSWERABLE.claude, { name: 'Asking', focus: false })
  const drafted = await reprise.open(['claude'], { name: 'Drafted' })
  model.callTool('remember otter', 'Bash', { command: 'touch made' })
  await reprise.prompt(asking, 'remember otter')
  await reprise.until(asking, { question: { command: 'touch made' } })
  await reprise.untilReady(drafted)
  await reprise.type(drafted, 'half a line')
  await reprise.untilText(drafted, 'half a line')

  await window.shortcut('agent.broadcast')
  await window.dialog.getByRole('textbox', { name: 'Prompt' }).fill('think slowly')
  await window.page.keyboard.press('Enter')
  await expect(window.dialog.getByRole('status')).toContainText('Queued. Something is typed')
  const turn = model.hold('slowly')
  await reprise.type(drafted, '\x15')
  await turn.requested
  await expect(window.dialog.getByRole('status')).toHaveText('Queued.')
  await window.page.keyboard.press('Escape')

  await window.shortcut('app.quit')
  await expect(window.dialog).toContainText(/Waiting for your answer.*Asking.*Working now.*Drafted/)
  await desktop.powerOff()
  window = await desktop.launch()
  await window.page.getByRole('button', { name: /^Inbox/ }).click()
  await expect(window.inboxEntry(asking)).toContainText('cut off while asking: Run touch made')
})
