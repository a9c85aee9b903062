// Moves, standby and handovers in the window.
import { inspectView } from '../support/accessibility'
import { addHost, leaveWorkUnfinished } from '../support/moves'
import { expect } from '../support/window'
import { test } from '../support/window-remote'

test('a pane is dragged to another host, moved back, kept on a standby and handed over @long', async ({
  desktop,
  machine,
  remote,
  reprise,
}) => {
  test.slow()
  leaveWorkUnfinished(machine)
  const window = await desktop.launch(machine.project)
  const { page, dialog } = window
  await window.resize(900, 600)
  await addHost(reprise, remote, [])
  const pane = await window.splitWith(await window.focusedPane(), 'right', 'claude')
  await pane.tell('walrus')

  await pane.element
    .locator('.pane-facts')
    .dragTo(page.getByRole('region', { name: 'box' }), { steps: 8 })
  await expect(dialog).toContainText('they stay behind: .env')
  await inspectView(window, 'move')
  await window.button('Move to box').click()
  await expect(pane.element.getByRole('img', { name: 'Runs on box' })).toBeVisible()
  await pane.focus()
  await pane.tell('heron')
  expect(remote.machine.model.conversationFor('remember heron')).toContain('noted walrus')
  await inspectView(window, 'moved')

  await window.palette('Move to another host')
  await window.button('Move to this machine').click()
  await reprise.until(pane.id, { host: 'local' })
  await window.palette('Standby')
  await window.button('Turn on').click()
  await expect(page.locator('.status-bar')).toContainText('Copied to box')
  await inspectView(window, 'standby')
  await window.button('Done').click()

  await window.palette('Hand over')
  const brief = dialog.getByLabel('Brief')
  await expect(brief).toHaveValue(/remember walrus.*noted heron/s)
  await dialog.getByLabel('Agent').selectOption('Claude Code')
  await inspectView(window, 'handover')
  await brief.fill('Finish the readme')
  await window.button('Hand over').click()
  await expect.poll(() => machine.model.requestFor('Finish the readme')).toBeDefined()
  await window.resize(1600, 960)
  await window.button('New, from Claude Code').click()
  await expect(page.getByRole('region', { name: 'Past conversation' })).toContainText('noted heron')
})
