// The History sidebar and the reader, on stores that the real agents wrote.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { growTranscript } from '../drivers/claude'
import { haveSession, transcriptOf } from '../support/past-sessions'
import { startInTmux } from '../support/tmux'
import { expect, test } from '../support/window'

const ANSWER = `## The cause

The **token** is read before \`refreshSession()\` has finished, so a slow login keeps the old one.

| case | before | after |
| --- | --- | --- |
| slow network | 401 | signed in |

\`\`\`ts
await refreshSession()
const token = store.readToken()
\`\`\`

See [the notes](https://example.com/notes), not [this](javascript:alert(1)) or [that](file:///etc/passwd).
<img src=x onerror="document.title='ran'"> ![diagram](https://example.com/a.png)`

test('past sessions are listed, searched, read, changed and resumed', async ({
  desktop,
  machine,
}, testInfo) => {
  const { model } = machine
  model.callTool('Why does login fail', 'Agent', {
    description: 'look',
    prompt: 'remember subword',
    subagent_type: 'general-purpose',
  })
  const [claude] = await Promise.all([
    haveSession(machine, 'claude', 'Why does login fail on a slow network? remember walrus'),
    haveSession(machine, 'hermes', 'Migrate the login table; remember marmot', {
      cwd: machine.folder('db'),
    }),
  ])
  const answer = {
    type: 'assistant',
    timestamp: new Date().toISOString(),
    message: { role: 'assistant', content: ANSWER },
  }
  const window = await desktop.launch(machine.project)
  const { page } = window
  await window.focusedPane()
  const rows = page.locator('.session-row')
  const row = (text: string) => rows.filter({ hasText: text })
  const reader = page.getByRole('region', { name: 'Past conversation' })
  const act = async (text: string, action: string) => {
    await row(text).click({ button: 'right' })
    await window.pick(action)
  }

  await window.shortcut('history.search')
  await expect(rows).toHaveCount(2)
  await haveSession(machine, 'codex', 'Tidy the changelog; remember gecko')
  await expect(rows.first()).toContainText('Codex')
  await window.button('1 subagent').click()
  await window.button('remember subword').click()
  await expect(reader).toContainText('noted subword')
  for (const [filter, choice, count] of [
    ['Workspace', 'project', 2],
    ['Agent', 'Codex', 1],
    ['Agent', 'Any', 2],
    ['Workspace', 'Any', 3],
  ]) {
    await page.getByRole('button', { name: `${filter}:` }).click()
    await window.pick(choice)
    await expect(rows).toHaveCount(count)
  }

  await test.step('an answer is drawn as Markdown, and runs nothing', async () => {
    const file = transcriptOf(machine.home, claude)
    const before = readFileSync(file)
    appendFileSync(file, `${JSON.stringify(answer)}\n`)
    const opened = await window.watchBrowser()
    await window.shortcut('history.search')
    await page.keyboard.type('no such words')
    await expect(page.getByText('No session has “no such words”.')).toBeVisible()
    await page.getByRole('searchbox').fill('login')
    await expect(rows).toHaveCount(2)
    await expect(row('Hermes').locator('mark').first()).toHaveText('login')
    await row('Claude Code').click()
    await expect(reader.getByRole('cell', { name: 'signed in' })).toBeVisible()
    await page.screenshot({ path: testInfo.outputPath('history.png') })
    await expect(reader).toContainText('<img src=x')
    await expect(reader.locator('img')).toHaveCount(0)
    await reader.getByRole('link').click()
    await expect.poll(opened).toEqual(['https://example.com/notes'])
    await expect(reader.locator('.tool-entry')).toHaveCount(0)
    await reader.getByText('1 tool call: Agent').click()
    await expect(reader.locator('.tool-entry').first()).toContainText('general-purpose')
    await page.keyboard.press('Escape')
    await expect(reader).toBeHidden()
    writeFileSync(file, before)
    await page.getByRole('searchbox').fill('')
  })

  await act('Codex', 'Rename')
  await window.dialog.getByRole('textbox').fill('Release <b>notes</b>')
  await page.keyboard.press('Enter')
  await expect(row('Codex')).toContainText('Release <b>notes</b>')
  await act('Hermes', 'Pin')
  await expect(rows.first()).toContainText('Hermes')

  const exported = join(machine.home, 'out.json')
  await window.app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath })
  }, exported)
  await act('Codex', 'Export as JSON')
  await expect(page.getByText(`Exported to ${exported}.`)).toBeVisible()
  expect(JSON.parse(readFileSync(exported, 'utf8')).messages.at(-1).text).toBe('noted gecko')

  await act('Codex', 'Delete')
  await window.button('Delete').click()
  await expect(rows).toHaveCount(2)
  await window.button('Undo').click()
  await expect(row('Codex')).toContainText('Release')

  await row('Claude Code').click()
  const pane = await window.paneFrom(() => window.button('Resume').click())
  await pane.expectResumed('claude')
  await pane.tell('otter')
  expect(model.conversationFor('remember otter')).toContain('remember walrus')
  await row('Claude Code').click({ button: 'right' })
  await expect(page.getByRole('menuitem', { name: /^Delete/ })).toContainText(
    'It is running in a pane.',
  )
  await window.pick('Go to its pane')
  await pane.expectFocused()
})

test('a 100 MB transcript opens at the match, and only a part of it is in the page @long', async ({
  desktop,
  machine,
}) => {
  const file = transcriptOf(machine.home, await haveSession(machine, 'claude', 'remember walrus'))
  growTranscript(file, 50e6, 'a needle in the middle')
  growTranscript(file, 100e6, 'the last words')
  const window = await desktop.launch(machine.project)
  const { page } = window
  await window.focusedPane()
  await window.shortcut('history.search')
  await page.keyboard.type('needle')
  await expect(page.getByText('Indexing: 0 of 1')).toBeVisible()
  await expect(page.getByText('No session has')).toBeHidden()
  await page.locator('.session-row').click()
  const transcript = page.getByRole('region', { name: 'Transcript' })
  await expect(transcript.getByText('a needle in the middle')).toBeInViewport()
  expect(await transcript.getByRole('article').count()).toBeLessThan(50)

  await expect(page.getByText('Indexing')).toBeHidden()
  await page.getByRole('searchbox').fill('')
  await expect(page.locator('.session-snippet')).toHaveCount(0)
  await page.locator('.session-row').click()
  await expect(transcript.getByText('the last words')).toBeInViewport()
  const firstPosition = async () =>
    Number(await transcript.getByRole('article').first().getAttribute('data-position'))
  const start = await firstPosition()
  await transcript.hover()
  await expect.poll(() => page.mouse.wheel(0, -100_000).then(firstPosition)).toBeLessThan(start)
})

test('the first run offers to move in an agent from tmux', async ({
  desktop,
  machine,
}, testInfo) => {
  await (await startInTmux(machine, 'claude', 'claude', machine.project)).remember('walrus')
  const window = await desktop.launch()
  const move = window.button('Stop and resume here')
  await expect(move).toBeEnabled()
  await window.page.screenshot({ path: testInfo.outputPath('first-run.png') })
  const pane = await window.paneFrom(() => move.click())
  await pane.expectResumed('claude')
  await pane.tell('otter')
  expect(machine.model.conversationFor('remember otter')).toContain('remember walrus')
})
