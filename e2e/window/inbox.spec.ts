// The inbox, with real Claude Code.
import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { randomId } from '../../src/shared/protocol/pane'
import { inspectBothSizes, inspectView } from '../support/accessibility'
import { RemoteDriver } from '../support/remote-driver'
import { type AppWindow, expect } from '../support/window'
import { test } from '../support/window-remote'

const ASKING = ['claude', '--permission-mode', 'manual']

const labelsOf = ({ inboxEntries }: AppWindow) =>
  inboxEntries.evaluateAll((entries) => entries.map((entry) => entry.ariaLabel))

test('questions are read, allowed and denied in the inbox, and a reply is sent from it @long', async ({
  desktop,
  machine: { model, project },
  reprise,
}) => {
  const window = await desktop.launch(project)
  const { keyboard } = window.page
  await window.focusedPane()
  const runs = await reprise.open(ASKING, { name: 'Build', focus: false })
  const writes = await reprise.open(ASKING, { name: 'Notes', focus: false })
  model.callTool('remember otter', 'Bash', { command: 'touch made && echo "all done"' })
  const notes = { file_path: join(project, 'notes.txt'), content: 'first line\nsecond line\n' }
  model.callTool('remember heron', 'Write', notes)
  for (const [id, word] of [
    [runs, 'otter'],
    [writes, 'heron'],
  ]) {
    await reprise.prompt(id, `remember ${word}`)
    await reprise.until(id, { question: { canAnswer: true } })
  }

  await window.shortcut('agent.overview')
  const [first, second] = [window.inboxEntry(runs), window.inboxEntry(writes)]
  await expect(first.locator('code')).toHaveText('touch made && echo "all done"')
  await expect(second.locator('.question-file')).toContainText('notes.txt')
  await expect(second.locator('.added')).toContainText(['first line', 'second line'])
  await inspectBothSizes(window, 'questions')

  // The page's timers stand still, so the list never comes to rest after the first answer.
  await expect(first).toBeFocused()
  await keyboard.press('Tab')
  const allow = first.getByRole('button', { name: 'Allow' })
  await expect(allow).toBeFocused()
  await expect(allow).toBeEnabled()
  await window.page.clock.install()
  await window.page.clock.pauseAt(Date.now() + 3_600_000)
  await keyboard.press('Enter')
  await expect(second).toBeFocused()
  await keyboard.press('Enter')
  await second.getByRole('button', { name: 'Allow' }).dispatchEvent('click')
  await reprise.untilStatus(runs, 'idle')
  expect(existsSync(join(project, 'made'))).toBe(true)
  await expect(second).toContainText('Needs you')
  await window.page.clock.resume()

  await expect(first).toContainText(/Finished.*noted otter/)
  await second.getByRole('button', { name: 'Deny' }).click()
  await reprise.untilStatus(writes, 'idle')
  expect(existsSync(notes.file_path)).toBe(false)

  await first.getByRole('textbox', { name: 'Reply' }).fill('recall again')
  await keyboard.press('Enter')
  await expect(first).toContainText('recalled again')
  expect(model.conversationFor('recall again')).toContain('remember otter')
  await first.getByRole('button', { name: 'Mark as read' }).click()
  await expect(first).toHaveCount(0)
})

test('trouble comes first, never looks well, and is the same after a reboot @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  test.slow()
  const { model, project } = machine
  let window = await desktop.launch(project)
  await window.focusedPane()
  const open = (name: string, cwd = project) =>
    reprise.open(['claude'], { name, cwd, focus: false })
  const done = await open('Add tests')
  await reprise.remember(done, 'otter')
  const failed = await open('Fix login')
  await reprise.remember(failed, 'heron')
  // Claude Code tries again.
  for (let count = 0; count < 10; count++) model.fail('badly')
  await reprise.prompt(failed, 'end badly')
  await reprise.until(failed, { attention: { kind: 'failed' } })
  const bell = await reprise.open(undefined, { name: 'Deploy', focus: false })
  await reprise.enter(bell, String.raw`printf '\033]9;Deployed to staging\007'`)
  const folder = machine.folder('moved')
  const lost = await open('Old branch', folder)
  await reprise.remember(lost, 'walnut')
  const busy = await open('Refactor')
  await reprise.remember(busy, 'stoat')
  const held = model.hold('slowly')
  await reprise.prompt(busy, 'think slowly')
  await held.requested
  await reprise.call('pane.prompt', { pane: busy, promptId: randomId('q'), text: 'recall next' })

  await window.button('Inbox 4').click()
  await expect
    .poll(() => labelsOf(window))
    .toEqual([
      'Failed: Claude Code · Fix login',
      'Finished: Claude Code · Add tests',
      'Finished: Claude Code · Old branch',
      'Bell: Shell · Deploy',
    ])
  await expect(window.inboxEntry(failed)).toContainText('The mock model refused')
  await expect(window.inboxEntry(done)).toContainText('noted otter')
  await expect(window.page.getByRole('list', { name: 'Working' })).toContainText(
    /Refactor.*1 queued/,
  )
  await window.inboxEntry(done).getByRole('textbox').fill('half a thought')
  await inspectBothSizes(window, 'inbox')

  await window.draftSaved('half a thought')
  await desktop.powerOff()
  held.release()
  renameSync(folder, `${folder}-away`)
  window = await desktop.launch()
  await expect(window.banner).toContainText(
    /^1 session not restored\. 1 session cut off mid-turn\. Rest/,
  )
  for (const id of [done, failed, busy]) await reprise.untilRestore(id, 'confirmed')
  await window.button('Inbox 5').click()
  await expect
    .poll(() => labelsOf(window))
    .toEqual([
      'Not restored: Claude Code · Old branch',
      'Failed: Claude Code · Fix login',
      'Cut off: Claude Code · Refactor',
      'Finished: Claude Code · Add tests',
      'Bell: Shell · Deploy',
    ])
  await expect(window.inboxEntry(done).getByRole('textbox')).toHaveValue('half a thought')
  await inspectBothSizes(window, 'rebooted')

  await window.inboxEntry(failed).getByRole('button', { name: 'Mark as read' }).click()
  await expect(window.inboxEntry(failed)).toHaveCount(0)
  await expect(window.page.getByRole('tab', { name: 'Failed Fix login' })).toBeVisible()
  await window.inboxEntry(busy).getByRole('button', { name: 'Continue' }).click()
  await expect(window.inboxEntry(busy)).toContainText('recalled next')
  renameSync(`${folder}-away`, folder)
  await window.inboxEntry(lost).getByRole('button', { name: 'Retry' }).click()
  await expect(window.inboxEntry(lost)).toContainText('noted walnut')
  await window.inboxEntry(bell).getByRole('button', { name: 'Open' }).click()
  await window.pane(bell).expectFocused()
})

test('a question, a reply and a queue work over SSH, and wait while the host is out of reach @long', async ({
  desktop,
  remote,
  reprise,
}) => {
  test.slow()
  const { model, project } = remote.machine
  const window = await desktop.launch(reprise.machine.project)
  const shell = await window.focusedPane()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  const id = await box.open(ASKING)
  model.callTool('remember otter', 'Bash', { command: 'touch made' })
  await reprise.prompt(id, 'remember otter')
  await reprise.until(id, { question: { canAnswer: true } })
  await window.pane(id).expectFocused()
  await window.shortcut('agent.queue')
  await window.page.getByRole('textbox', { name: 'Next prompt' }).fill('remember heron')
  await window.page.keyboard.press('Enter')
  await expect(window.pane(id).queueStrip).toContainText('is asking a question')
  await reprise.call('pane.focus', { pane: shell.id })
  await shell.expectFocused()

  await window.button('Inbox 1').click()
  const entry = window.inboxEntry(id)
  const allow = entry.getByRole('button', { name: 'Allow' })
  await remote.link.cut()
  await expect(entry).toContainText(/As last seen.*box is out of reach.*touch made/)
  await expect(allow).toBeDisabled()
  await expect(window.button('Reboot: 1 of 2 panes could not be checked')).toBeVisible()
  await window.resize(900, 600)
  await inspectView(window, 'out-of-reach')

  await remote.link.restore()
  await allow.click()
  await expect(entry).toContainText(/Finished.*noted heron/)
  expect((await remote.run(`ls '${project}'`)).stdout).toContain('made')
  await entry.getByRole('textbox', { name: 'Reply' }).fill('recall again')
  await window.page.keyboard.press('Enter')
  await expect(entry).toContainText('recalled again')
})
