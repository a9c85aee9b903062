// Knowing which agent needs you, and letting the others rest.

import { join } from 'node:path'
import { AGENTS } from '../../src/main/agents/registry'
import { inspectView } from '../support/accessibility'
import { CORE_AGENTS, DRIVERS, longUnlessClaude } from '../support/agent-driver'
import { textOf } from '../support/files'
import { isAlive } from '../support/processes'
import { expect, test } from '../support/window'

test('an agent out of view that finishes or waits is marked, announced and one key away', async ({
  desktop,
  machine: { model, project },
  reprise,
}) => {
  const window = await desktop.launch(project)
  const { page } = window
  const shell = await window.focusedPane()
  const notifications = await window.watchNotifications()
  const badge = await window.app.evaluateHandle(({ app }) => {
    const counts: number[] = []
    app.setBadgeCount = (count = 0) => counts.push(count) > 0
    return counts
  })
  const codex = window.pane(await reprise.open(['codex'], { name: 'Tidy <b>up</b>' }))
  const claude = window.pane(await reprise.open(['claude', '--permission-mode', 'manual']))
  await reprise.call('pane.focus', { pane: shell.id })

  await reprise.remember(codex.id, 'otter')
  await expect(page.getByRole('tab', { name: /^Finished Tidy/ })).toBeVisible()
  await expect
    .poll(notifications.texts)
    .toEqual(['Codex has finished: Tidy &#60;b&#62;up&#60;/b&#62;'])
  model.callTool('remember heron', 'Bash', { command: 'touch made' })
  await reprise.prompt(claude.id, 'remember heron')
  await expect(page.getByRole('tab', { name: /^Needs you/ })).toBeVisible()
  await expect.poll(() => badge.jsonValue()).toEqual([1, 2])
  await window.button('Hide panes').click()
  await expect(
    page.locator('.workspace-head').getByRole('img', { name: 'Needs you' }),
  ).toBeVisible()

  await window.button('Inbox 2').click()
  await expect(window.inboxEntries).toHaveText([
    /Claude Code.*Needs you\d+ s/,
    /Codex.*Finished\d+ .*noted otter/,
  ])
  await page.keyboard.press('Escape')

  await notifications.clickLast()
  await claude.expectFocused()
  await expect(claude.screen).toContainText('Do you want to proceed?')
  await page.keyboard.press('Enter')
  await expect(claude.screen).toContainText('noted heron')
  await expect(claude.header).toContainText('Idle')
  await window.shortcut('agent.next')
  await codex.expectFocused()
  await expect(codex.header).toContainText('Idle')
  await expect.poll(async () => (await badge.jsonValue()).at(-1)).toBe(0)
})

for (const agent of CORE_AGENTS) {
  test(`${agent} is marked as failed after an error, and idle after an interruption or a refusal${longUnlessClaude(agent)}`, async ({
    desktop,
    machine,
    reprise,
  }) => {
    const { shell } = DRIVERS[agent]
    const { model, project } = machine
    shell.setUp?.(machine)
    await reprise.json('hooks', 'install')
    const window = await desktop.launch(project)
    await window.focusedPane()
    const pane = window.pane(
      await reprise.open([...AGENTS[agent].defaultCommand, ...(shell.args ?? [])]),
    )
    await reprise.remember(pane.id, 'otter')

    for (let count = 0; count < (DRIVERS[agent].triesAfterRefusal ?? 1); count++)
      model.fail('badly')
    await reprise.prompt(pane.id, 'end badly')
    await expect(pane.screen).toContainText('The mock model refused')
    await expect(pane.header).toContainText('Failed')

    model.callTool('rashly', shell.tool, shell.input('rm -rf made && touch made'))
    await reprise.prompt(pane.id, 'act rashly')
    await expect(pane.header).toContainText('Needs you')
    await expect(pane.screen).toContainText(String(shell.approval?.text))
    await pane.focus()
    await window.page.keyboard.press(agent === 'hermes' ? 'Control+c' : 'Escape')
    await expect(pane.header).toContainText('Idle')

    const held = model.hold('slowly')
    await reprise.prompt(pane.id, 'think slowly')
    await held.requested
    await expect(pane.header).toContainText('Working')
    // Hermes is interrupted with Ctrl+C alone.
    await window.page.keyboard.press(agent === 'hermes' ? 'Control+c' : 'Escape')
    await expect(pane.header).toContainText('Idle')
  })
}

test('an idle agent goes to sleep and wakes with its conversation; one with work under way stays @long', async ({
  desktop,
  machine: { model, project },
  reprise,
}) => {
  const window = await desktop.launch(project)
  const shell = await window.focusedPane()
  const busy = await reprise.open(['claude', '--permission-mode=manual', '--allowedTools=Bash'])
  model.callTool('remember server', 'Bash', {
    command: 'nohup sleep 600 >/dev/null 2>&1 & echo $! >job',
  })
  await reprise.remember(busy, 'server')
  const job = Number(textOf(join(project, 'job')))
  const idle = window.pane(await reprise.open(['claude'], { name: 'Napping' }))
  await reprise.remember(idle.id, 'otter')
  const { pid } = await reprise.pane(idle.id)
  await reprise.call('pane.focus', { pane: shell.id })

  await window.shortcut('app.settings')
  await window.page.getByRole('tab', { name: 'Sessions' }).click()
  await window.page.getByLabel('Put idle agents to sleep').fill('0.03')
  await window.page.keyboard.press('Enter')
  await window.page.keyboard.press('Escape')
  await reprise.untilStatus(idle.id, 'asleep')
  await expect.poll(() => isAlive(pid as number)).toBe(false)
  // It has been idle for longer.
  expect(await reprise.pane(busy)).toMatchObject({ status: 'idle' })
  expect(await isAlive(job)).toBe(true)

  await window.palette('Napping')
  await expect(idle.header).toContainText('Asleep')
  await inspectView(window, 'asleep')
  await idle.panel.getByRole('button', { name: 'Resume' }).click()
  expect(await reprise.recall(idle.id)).toContain('remember otter')
  await expect(idle.header).toContainText('Idle')
  await window.palette('Put to sleep')
  await expect(idle.header).toContainText('Asleep')
})
