import { renameSync } from 'node:fs'
import { expect, test } from '../support/window'

test('typing in the window wakes an agent, and a failed wake keeps the text and offers the shell @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  const folder = machine.folder('work')
  const window = await desktop.launch(folder)
  const { keyboard } = window.page
  const pane = await window.splitWith(await window.focusedPane(), 'right', 'claude')
  const held = pane.element.getByRole('complementary', { name: 'Held keys' })
  await pane.tell('walnut')
  await reprise.call('pane.sleep', { pane: pane.id })
  await expect(pane.screen).toContainText('Type to wake Claude Code.')

  renameSync(folder, `${folder}-moved`)
  await keyboard.type('recall one')
  await expect(pane.screen).toContainText('takes no keys')
  await expect(held).toContainText('recall one')
  await pane.panel.getByRole('button', { name: 'Open shell' }).click()
  await expect(pane.panel).toContainText("Keys go to the pane's shell")
  await pane.run(`mv ${folder}-moved ${folder}; echo moved$?`)
  await expect(pane.screen).toContainText('moved0')

  await pane.panel.getByRole('button', { name: 'Retry' }).click()
  await expect(held).toBeHidden()
  await expect(pane.screen).toContainText(/❯\srecall one/)
  await pane.focus()
  await keyboard.press('Enter')
  await expect(pane.screen).toContainText('recalled one')
  expect(machine.model.conversationFor('recall one')).toContain('noted walnut')
})

test('Quit names the pane that would be lost before those that work, and the queued prompts @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  const folder = machine.folder('gone')
  const window = await desktop.launch(machine.project)
  const working = await window.splitWith(await window.focusedPane(), 'right', 'claude')
  const lost = await reprise.open(['claude'], { cwd: folder, name: 'Lost', focus: false })
  await reprise.remember(lost, 'otter')
  renameSync(folder, `${folder}-moved`)
  await reprise.call('restore.check', {})
  const turn = machine.model.hold('remember walnut')
  await working.say('remember walnut')
  await turn.requested
  await reprise.json('pane', 'prompt', working.id, 'recall later')
  await window.shortcut('app.quit')
  await expect(window.dialog).toContainText(
    /1 pane will not come back.*Lost.*does not exist.*Working now.*keeps 1 queued prompt/,
  )
})
