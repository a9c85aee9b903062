import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import type { Machine } from '../support/machine'
import { type AppWindow, expect, test } from '../support/window'

/** Starts an agent on a turn that lasts until it is released. */
async function startLongTurn(window: AppWindow, machine: Machine) {
  const pane = await window.splitWith(await window.focusedPane(), 'right', 'claude')
  const turn = machine.model.hold('remember walnut')
  await pane.say('remember walnut')
  await turn.requested
  await expect(pane.header).toContainText('Working')
  return { id: pane.id, release: turn.release }
}

test('a second start hands its folder to the first window', async ({ desktop, machine }) => {
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.hide())
  await window.startAgain(machine.folder('site'))
  await expect(window.page).toHaveTitle('site – Reprise')
  const windows = () =>
    window.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().map((own) => own.isVisible() && own.isFocused()),
    )
  await expect.poll(windows).toEqual([true])
})

test('closing the window leaves a program running, and quits once only shells are left', async ({
  desktop,
  machine,
}) => {
  const window = await desktop.launch(machine.project)
  const { id } = await window.focusedPane()
  await window.pane(id).run(`sh -c 'echo "up-$((6 * 7))"; read line; echo "got-$line"'`)
  await expect(window.pane(id).screen).toContainText('up-42')
  await window.closeWindow()

  await window.startAgain()
  await window.pane(id).run('again')
  await expect(window.pane(id).screen).toContainText(/got-again.*[$#]/)
  await window.closeWindow()
  expect(await window.exited).toBe(0)
})

test('while changes cannot be saved, a reboot is not called safe and Quit asks first', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  const safety = window.page.getByRole('button', { name: 'Safe to reboot' })
  await expect(safety).toContainText('1 of 1')
  rmSync(reprise.paths.database)
  await expect(safety).toContainText('0 of 1')
  await window.shortcut('app.quit')
  const dialog = window.page.getByRole('dialog', { name: 'Quit with changes that are not saved?' })
  await expect(dialog).toContainText(reprise.paths.home)
  await window.clickLast('Quit anyway')
  expect(await window.exited).toBe(0)
})

test('Quit with an agent at work can keep it running, or stop when it is idle @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  let window = await desktop.launch(machine.project)
  const turn = await startLongTurn(window, machine)
  await window.shortcut('pane.close')
  await expect(window.dialog).toContainText('Close this pane?')
  await window.button('Cancel').click()

  await window.shortcut('app.quit')
  await window.clickLast('Keep running')
  expect(await reprise.json('pane', 'list')).toContainEqual(
    expect.objectContaining({ id: turn.id, status: 'working' }),
  )

  await window.startAgain()
  await expect(window.pane(turn.id).header).toContainText('Working')
  await window.shortcut('app.quit')
  await expect(window.dialog).toContainText('cuts off a turn that has not ended in 35 s')
  await window.button('Stop when idle').click()
  await expect(window.page.getByRole('region', { name: 'Stopping' })).toContainText(
    'Waiting for 1 agent',
  )
  await window.button('Keep waiting 5 min').click()
  await expect(window.page.getByRole('region', { name: 'Stopping' })).toContainText(/in \d min/)
  turn.release()
  expect(await window.exited).toBe(0)

  window = await desktop.launch()
  await expect(window.banner).toHaveText(/Restored 1 of 1 session after a planned stop.Details/)
  await window.pane(turn.id).expectResumed('claude')
  await expect(window.pane(turn.id).screen).toContainText('noted walnut')
})

test('Stop now cuts the turn off, and the pane says so at the next start', async ({
  desktop,
  machine,
}) => {
  let window = await desktop.launch(machine.project)
  const turn = await startLongTurn(window, machine)
  await window.shortcut('app.quit')
  await window.clickLast('Stop now')
  await expect.poll(() => window.isRunning, { timeout: 20_000 }).toBe(false)

  window = await desktop.launch()
  await expect(window.banner).toContainText(/1 session cut off mid-turn.*after a planned stop/)
  await expect(window.pane(turn.id).panel.getByRole('button', { name: 'Continue' })).toBeVisible()
})

test('SIGTERM is a planned stop that asks nothing and can be hurried', async ({
  desktop,
  machine,
}) => {
  let window = await desktop.launch(machine.project)
  await startLongTurn(window, machine)
  window.process.kill('SIGTERM')
  await expect(window.page.getByRole('region', { name: 'Stopping' })).toContainText('Waiting for')
  await expect(window.dialog).toBeHidden()
  await window.clickLast('Stop now')
  await expect.poll(() => window.isRunning, { timeout: 20_000 }).toBe(false)

  window = await desktop.launch()
  await expect(window.banner).toContainText('after a planned stop')
})

test('a window follows a headless host through a restart, and Quit leaves it running', async ({
  desktop,
  machine,
  reprise,
}) => {
  await reprise.json('host', 'start')
  const window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  await expect(window.page.getByText('Headless host')).toBeVisible()

  await reprise.json('host', 'stop')
  await expect(window.page.getByRole('alert')).toContainText('The headless host has stopped')
  await reprise.json('host', 'start')
  await expect(window.banner).toContainText('after a planned stop')
  await reprise.until(shell.id, { pid: expect.any(Number) })
  await shell.run('echo "back-$((6 * 7))"')
  await expect(shell.screen).toContainText('back-42')

  const before = await reprise.json('pane', 'list')
  await window.quit()
  expect((await reprise.json('pane', 'list')).map(({ pid }) => pid)).toEqual(
    before.map(({ pid }) => pid),
  )
})

test('a window takes over from a stopped headless host, and ends with its own', async ({
  desktop,
  machine,
  reprise,
}) => {
  await reprise.json('host', 'start')
  const window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  await reprise.json('host', 'stop')
  await window.button('Start a host here').click()
  await expect(window.banner).toBeVisible()
  await reprise.until(shell.id, { pid: expect.any(Number) })
  await shell.run('echo "here-$((6 * 7))"')
  await expect(shell.screen).toContainText('here-42')

  await reprise.json('host', 'stop')
  expect(await window.exited).toBe(0)
})

test('a failed start gives its reason, and Retry works once that is dealt with', async ({
  desktop,
  machine,
  reprise,
}) => {
  const first = await desktop.launch(machine.project)
  const { id } = await first.focusedPane()
  await first.quit()
  // SQLite keeps `user_version` in these bytes of the file's header.
  const database = readFileSync(reprise.paths.database)
  const newer = Buffer.from(database)
  newer.writeUInt32BE(9999, 60)
  writeFileSync(reprise.paths.database, newer)

  const window = await desktop.launch()
  await expect(window.page.getByRole('alert')).toContainText('newer')
  writeFileSync(reprise.paths.database, database)
  await window.button('Retry').click()
  await window.pane(id).expectFocused()
})

test("the system's shutdown notice stops the host without waiting for a turn", async ({
  desktop,
  machine,
}) => {
  let window = await desktop.launch(machine.project)
  await startLongTurn(window, machine)
  await window.app.evaluate(
    ({ powerMonitor }) => void setImmediate(() => powerMonitor.emit('shutdown')),
  )
  await expect.poll(() => window.isRunning, { timeout: 20_000 }).toBe(false)

  window = await desktop.launch()
  await expect(window.banner).toContainText(/1 session cut off mid-turn.*after a planned stop/)
})
