import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/window'

test('each window has its own view, and all come back after a reboot', async ({
  desktop,
  machine,
  reprise,
}) => {
  let window = await desktop.launch(machine.project)
  const first = await window.focusedPane()
  const second = await reprise.open(undefined, { name: 'Second', focus: false })
  const focusOfEach = () =>
    Promise.all(
      window.app
        .windows()
        .map((page) => page.locator('.pane[aria-current="true"]').getAttribute('data-pane')),
    ).then((ids) => ids.sort())
  const savedWindows = () =>
    JSON.parse(readFileSync(join(reprise.paths.electronData, 'window-bounds.json'), 'utf8')).further

  const [further] = await Promise.all([
    window.app.waitForEvent('window'),
    window.palette('New window'),
  ])
  const lefts = await window.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().map((one) => one.getBounds().x),
  )
  expect(new Set(lefts).size).toBe(2)
  await further.locator('.pane-row', { hasText: 'Second' }).click()
  await expect.poll(focusOfEach).toEqual([first.id, second].sort())
  await expect(async () => expect(savedWindows()[0].place.panes.at(-1).id).toBe(second)).toPass()

  await desktop.powerOff()
  window = await desktop.launch()
  await expect.poll(focusOfEach).toEqual([first.id, second].sort())
  for (const page of window.app.windows())
    if (await page.locator(`.pane[data-pane="${second}"]`).isVisible()) await page.close()
  await expect.poll(savedWindows).toEqual([])
  expect(await focusOfEach()).toEqual([first.id])
})
