// `npm run pictures` draws every picture in the manual, with the real agents on the demo's shop.
import { appendFileSync, cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { mergeTests, type Page } from '@playwright/test'
import { AGENTS, CLAUDE, CODEX, HERMES } from '../../demo/agents'
import { answer, senderOf } from '../../demo/answers'
import { makeProject } from '../../demo/project'
import { test as browserTest, expect, PHONE } from '../support/browser'
import { createMachine } from '../support/machine'
import { addHost } from '../support/moves'
import { test as remoteTest } from '../support/remote'
import { takeTurn } from '../support/repositories'
import { checkout } from '../support/reprise'

const TASK = 'Take the discount off as a percentage'
const FIXED = 'WELCOME now takes a tenth off, rounded to whole cents.'

/** The demo's answers, and a task that makes its fix. */
const ownAnswer: typeof answer = async (request) => {
  if (!request.conversation.includes(TASK)) return answer(request)
  if (!senderOf(request)) return { content: JSON.stringify({ title: 'Percentage discounts' }) }
  if (request.toolResults.length === 2) return { content: FIXED }
  return answer({ ...request, messages: [{ role: 'user', text: 'fix the bug' }] })
}

const test = mergeTests(browserTest, remoteTest).extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  machine: async ({}, use) => {
    const machine = await createMachine({ ownAnswer })
    await use(machine)
    await machine.dispose()
  },
})

async function draw(page: Page, name: string): Promise<void> {
  await expect(page.locator('.toast')).toHaveCount(0)
  await page.screenshot({ path: join(checkout, 'docs', `${name}.png`), animations: 'disabled' })
}

test('the pictures of the manual', async ({ browsers, desktop, machine, remote, reprise }) => {
  const { home, env } = machine
  const shop = machine.folder('shop')
  makeProject(shop, env)
  for (const { configure } of AGENTS) configure(home)
  for (const where of [home, remote.machine.home])
    appendFileSync(join(where, '.bashrc'), String.raw`PS1='\[\e[34m\]\w\[\e[0m\] $ '`)
  reprise.writeSettings({ theme: 'dark' })
  await reprise.json('hooks', 'install', 'hermes')
  let window = await desktop.launch(shop)
  await window.resize(1500, 940)
  const shell = await window.focusedPane()
  const beside = (pane: string, direction: 'row' | 'column', agent: string) =>
    reprise.open(undefined, { agent, cwd: shop, split: { pane, direction } })
  const claude = await beside(shell.id, 'row', 'claude')
  const codex = await beside(claude, 'column', 'codex')
  const hermes = await beside(shell.id, 'column', 'hermes')
  await reprise.call('pane.move', { pane: hermes, target: shell.id })
  await reprise.enter(shell.id, 'clear; git log --oneline | cat')
  const panes = [
    [hermes, HERMES],
    [claude, CLAUDE],
    [codex, CODEX],
  ] as const
  for (const [pane, { firstTurn }] of panes) {
    await takeTurn(reprise, pane, firstTurn.prompt)
    await reprise.call('pane.seen', { pane })
  }
  await desktop.screenSaved(shell.id, 'Start the shop')

  await desktop.powerOff()
  window = await desktop.launch()
  await window.focusedPane()
  const { page } = window
  for (const [pane, { firstTurn }] of panes) {
    await reprise.untilReady(pane)
    await expect(window.pane(pane).screen).toContainText(firstTurn.answer.split('\n').at(-1))
  }
  await window.pane(claude).focus()
  await draw(page, 'screenshot')
  await reprise.call('restore.dismiss', {})

  await window.shortcut('history.search')
  await page.getByRole('searchbox').fill('discount')
  await page
    .locator('.sidebar')
    .getByText('WELCOME')
    .or(page.locator('.sidebar').getByText(/discount test/i))
    .first()
    .click()
  await expect(page.getByRole('region', { name: 'Transcript' })).toContainText('WELCOME turns 2000')
  await draw(page, 'history')
  await window.button('Close conversation').click()
  await window.button('Workspaces').click()

  const task = await reprise.call('task.start', {
    paneId: 'task',
    cwd: shop,
    branch: 'percent-off',
    agent: 'claude',
    prompt: TASK,
  })
  const { question } = await reprise.until(task.id, { question: { canAnswer: true } })
  await takeTurn(reprise, codex, CODEX.firstTurn.prompt)
  const phone = await browsers.pair({ ...PHONE, colorScheme: 'dark' })
  await expect(phone.getByText('The rest looks good')).toBeVisible()
  await expect(phone.getByRole('button', { name: 'Allow' })).toBeEnabled()
  await draw(phone, 'phone')
  await reprise.call('pane.answer', { pane: task.id, questionId: question.id, answer: 'allow' })
  await reprise.untilText(task.id, 'rounded to whole cents')
  await window.shortcut('workspace.changes')
  await page.getByRole('button', { name: 'Comment on line 5' }).last().click()
  await page.keyboard.type('Add a test for SPRING too')
  await expect(window.button('Send 1 comment')).toBeVisible()
  await draw(page, 'changes')

  await addHost(reprise, remote, [], 'build-box')
  rmSync(remote.machine.project, { recursive: true })
  const there = remote.machine.folder('shop')
  cpSync(shop, there, { recursive: true, filter: (path) => !path.endsWith('worktrees') })
  await reprise.open(undefined, { host: 'build-box', cwd: there })
  await reprise.call('pane.focus', { pane: claude })
  await window.palette('Move to another host')
  await expect(window.button('Move to build-box')).toBeEnabled()
  await draw(page, 'remote')
})
