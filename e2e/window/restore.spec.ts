import { renameSync, rmSync } from 'node:fs'
import { CORE_AGENTS, type CoreAgent } from '../support/agent-driver'
import { READY_TEXT } from '../support/machine'
import { claudeTranscript, loseTurnsFrom } from '../support/transcripts'
import { type AppWindow, expect, test } from '../support/window'

const WORDS: Record<CoreAgent, string> = { hermes: 'walnut', claude: 'pelican', codex: 'saffron' }

function boxesOf(window: AppWindow, ids: string[]): Promise<object[]> {
  return Promise.all(ids.map((id) => window.pane(id).box()))
}

test('three agents and a shell come back after two reboots, each with its own conversation @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  let window = await desktop.launch(machine.project)
  await window.resize(1700, 1050)
  const shell = await window.focusedPane()
  await shell.run('echo "before-$((6 * 7))"')
  await expect(shell.screen).toContainText('before-42')

  const hermes = await window.paneFrom(async () => {
    await shell.press('Split right')
    await window.pick('Hermes')
    await expect(window.dialog).toContainText('Let Reprise follow Hermes sessions?')
    await window.button('Allow and start').click()
  })
  const claude = await window.splitWith(shell, 'down', 'claude')
  const codex = await window.splitWith(hermes, 'down', 'codex')
  await expect(hermes.screen).toContainText(READY_TEXT.hermes)
  const panes = { hermes, claude, codex }
  const ids = [shell.id, hermes.id, claude.id, codex.id]

  for (const agent of CORE_AGENTS) await panes[agent].tell(WORDS[agent])
  await window.shortcut('resize.left')
  await expect(window.page.locator('.divider').first()).toHaveAttribute('aria-valuenow', '45')
  await expect(window.button('Safe to reboot: 4 of 4 panes')).toBeVisible()

  const sessionIds = async () =>
    Object.fromEntries(
      (await reprise.json('pane', 'list')).map(({ id, sessionId }) => [id, sessionId]),
    )
  const sessions = await sessionIds()
  for (const agent of CORE_AGENTS) expect(sessions[panes[agent].id]).toEqual(expect.any(String))
  const boxes = await boxesOf(window, ids)

  for (const reboot of [1, 2]) {
    await window.pane(claude.id).focus()
    await desktop.screenSaved(shell.id, 'before-42')
    await desktop.powerOff()
    window = await desktop.launch()

    await expect(window.banner).toContainText('Restored 3 of 3 sessions')
    await window.pane(claude.id).expectFocused()
    await expect(window.pane(shell.id).screen).toContainText('before-42')

    for (const agent of CORE_AGENTS) {
      const pane = window.pane(panes[agent].id)
      const question = `recall ${agent}-${reboot}`
      await pane.expectResumed(agent)
      await pane.say(question)
      await expect(pane.screen).toContainText(`recalled ${agent}-${reboot}`)
      const conversation = machine.model.conversationFor(question)
      const heard = Object.values(WORDS).filter((word) => conversation.includes(word))
      expect(heard).toEqual([WORDS[agent]])
      if (reboot === 2) expect(conversation).toContain(`recall ${agent}-1`)
      await expect(pane.header.getByRole('status', { name: 'Restored' })).toBeVisible()
      await expect(pane.header).toContainText('Idle')
    }
    expect(await sessionIds()).toEqual(sessions)

    await window.banner.getByRole('button', { name: 'Dismiss' }).click()
    await expect.poll(() => boxesOf(window, ids)).toEqual(boxes)
  }
})

test('with restore set to ask, only the panes that the user picks are resumed @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  reprise.writeSettings({ restore: 'ask' })
  let window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  const picked = await window.splitWith(shell, 'right', 'claude')
  const left = await window.splitWith(shell, 'down', 'claude')
  await picked.tell('walnut')
  await left.tell('pelican')
  await desktop.powerOff()

  window = await desktop.launch()
  await expect(window.banner).toContainText('2 sessions can be restored')
  await expect(window.banner.getByRole('button', { name: 'Restore session' })).toBeVisible()
  expect(
    (await reprise.json('pane', 'list')).filter(({ status }) => status === 'asleep'),
  ).toHaveLength(2)

  await window.button('Choose panes…').click()
  await window.dialog.locator(`[data-pane="${left.id}"]`).getByRole('checkbox').uncheck()
  await window.dialog.getByRole('button', { name: 'Restore session' }).click()
  await expect(window.pane(picked.id).header).toContainText('Session restored')
  await expect(window.pane(left.id).header).toContainText('Asleep')

  await window.pane(left.id).panel.getByRole('button', { name: 'Resume' }).click()
  await expect(window.pane(left.id).header).toContainText('Session restored')
  await expect(window.pane(left.id).panel).toBeHidden()
  await desktop.powerOff()

  window = await desktop.launch()
  await window.button('Restore session').click()
  await expect(window.banner).toContainText('Restored 2 of 2 sessions')
})

test('blocked and cut-off panes say why, and the report deals with them all at once', async ({
  desktop,
  machine,
}) => {
  const folders = [machine.folder('project/api'), machine.folder('project/site')]
  let window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  const cutOff = await window.splitWith(shell, 'right', 'claude')
  await cutOff.tell('walnut')
  const turn = machine.model.hold('a long job')
  await cutOff.say('do a long job')
  await turn.requested
  await expect(window.button('1 working')).toBeVisible()

  const moved: string[] = []
  for (const folder of folders) {
    const pane = await window.paneFrom(async () => {
      await window.willPickFolder(folder)
      await window.shortcut('workspace.open')
    })
    const agent = await window.splitWith(pane, 'right', 'claude')
    await agent.tell('pelican')
    moved.push(agent.id)
  }
  await desktop.powerOff()
  turn.release()
  for (const folder of folders) renameSync(folder, `${folder}-moved`)

  window = await desktop.launch()
  await expect(window.banner).toContainText(
    '2 sessions and 2 shells not restored. 1 session cut off mid-turn. Restored 1 of 3 sessions',
  )
  const blocked = window.pane(moved[1])
  await expect(blocked.header).toContainText('Not restored')
  await expect(blocked.panel).toContainText('project/site')
  await blocked.panel.getByRole('button', { name: 'Open shell' }).click()
  await expect(blocked.panel).toContainText("Keys go to the pane's shell")
  await blocked.run('echo "usable-$((6 * 7))"')
  await expect(blocked.screen).toContainText('usable-42')

  await window.page.getByRole('button', { name: /^Not safe to reboot/ }).click()
  await expect(window.dialog.locator(`[data-pane="${blocked.id}"]`)).toContainText('At risk')
  await expect(window.dialog.getByRole('listitem').first()).toContainText('At risk')
  await expect(window.dialog.locator(`[data-pane="${cutOff.id}"]`)).toContainText('claude --resume')
  await window.button('Done').click()

  await blocked.panel.getByRole('button', { name: 'Retry' }).click()
  await expect(window.page.getByRole('alert')).toContainText('is still not restored')
  for (const folder of folders) renameSync(`${folder}-moved`, folder)
  await blocked.panel.getByRole('button', { name: 'Retry' }).click()
  await expect(blocked.header).toContainText('Session restored')

  await window.button('Details').click()
  await expect(window.dialog.locator(`[data-pane="${cutOff.id}"]`)).toContainText(
    'Cut off mid-turn',
  )
  await expect(window.dialog.getByRole('listitem').first()).toContainText('Not restored')
  await window.button('Retry all').click()
  await expect(window.dialog).toContainText('Restored 3 of 3 sessions')
  const asked = machine.model.requests.length
  await window.button('Continue all').click()
  await expect
    .poll(() =>
      machine.model.requests
        .slice(asked)
        .some(({ conversation }) => conversation.includes('walnut')),
    )
    .toBe(true)
  await expect(window.button('Continue all')).toBeHidden()
})

test('a mended pane says so, and a missing turn is sent again with one click', async ({
  desktop,
  machine,
  reprise,
}) => {
  let window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  const { id } = await window.splitWith(shell, 'right', 'claude')
  for (const word of ['walnut', 'pelican', 'saffron']) await window.pane(id).tell(word)
  const file = claudeTranscript(reprise, (await reprise.pane(id)).sessionId)
  const rebootWithout = async (text: string, loseCopy: boolean) => {
    await reprise.call('pane.turns', { pane: id })
    await desktop.powerOff()
    loseTurnsFrom(file, text)
    if (loseCopy) rmSync(reprise.paths.kept, { recursive: true })
    window = await desktop.launch()
    return window.pane(id)
  }

  let pane = await rebootWithout('remember pelican', false)
  await expect(pane.header).toContainText('Session restored')
  await expect(pane.panel).toContainText("so it is mended from Reprise's copy")

  pane = await rebootWithout('remember pelican', true)
  await expect(window.banner).toContainText('1 session came back with turns missing')
  await expect(pane.header).toContainText('Turns missing')
  await expect(pane.panel.getByRole('listitem')).toHaveText([
    /remember pelican/,
    /remember saffron/,
  ])
  const lastTurn = () => machine.model.requestFor('remember saffron')
  const lost = lastTurn()
  await window.button('Send turn 2 again').click()
  await expect(pane.panel.getByRole('listitem')).toHaveCount(0)
  await expect(pane.header).toContainText('Turns missing')
  await pane.panel.getByRole('button', { name: 'Send again' }).click()
  await expect(pane.panel).toBeHidden()
  // The agent is also idle between the two turns.
  await expect.poll(() => lastTurn() !== lost).toBe(true)
  expect(await reprise.recall(id)).toMatch(/noted walnut.*noted pelican.*noted saffron/s)
})
