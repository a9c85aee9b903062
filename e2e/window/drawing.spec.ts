// What the terminal shows, and what can be done with it.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspectView } from '../support/accessibility'
import { textOf } from '../support/files'
import { record, runScript } from '../support/recorder'
import { expect, test } from '../support/window'

test('dragging a divider sends few resizes, the last at the final size', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await desktop.launch(machine.project)
  const { mouse } = window.page
  const pane = await window.focusedPane()
  await window.paneFrom(() => window.shortcut('pane.splitRight'))
  await pane.expectFitted()
  const sizes = () => textOf(join(machine.home, 'sizes')).split('\n').slice(0, -1)
  // Without a trap, bash ignores a Ctrl+C that comes just as `sleep` ends by itself.
  await runScript(
    pane,
    machine,
    `trap 'stty size >>~/sizes' WINCH; trap 'stop=1' INT
echo counting; until [ "$stop" ]; do sleep 0.02; done`,
  )
  await expect(pane.screen).toContainText('counting')
  const before = await pane.box()

  // The page's clock is the test's, so that a busy machine adds no pauses to the drag.
  await window.page.clock.install()
  await window.page.clock.pauseAt(Date.now() + 60_000)
  await window.page.getByRole('separator', { name: 'Resize panes' }).hover({ force: true })
  await mouse.down()
  for (let step = 1; step <= 40; step++) {
    await mouse.move(before.x + before.width + step * 6, before.y + 200)
    await window.page.clock.runFor(50)
  }
  await mouse.up()
  await window.page.clock.resume()

  await pane.expectFitted()
  await expect.poll(() => sizes().length).toBeGreaterThan(0)
  await window.page.keyboard.press('Escape')
  await pane.focus()
  await window.page.keyboard.press('Control+c')
  await pane.run('echo "final $(stty size)."')
  await reprise.untilText(pane.id, /final \d+ \d+\./)
  expect(await reprise.read(pane.id)).toContain(`final ${sizes().at(-1)}.`)
  expect(sizes().length).toBeLessThan(4)
  expect((await pane.box()).width).toBeGreaterThan(before.width + 200)
})

test('synchronized frames are drawn whole, and a view that is scrolled up stays put', async ({
  desktop,
  machine,
  reprise,
}) => {
  const window = await desktop.launch(machine.project)
  const pane = await window.focusedPane()
  const drawn = await pane.screen.evaluateHandle((rows) => {
    const frames: string[][] = []
    const note = () => frames.push(rows.textContent.match(/(?<=frame)\d+/g) ?? [])
    new MutationObserver(note).observe(rows, { childList: true, subtree: true })
    return frames
  })
  await runScript(
    pane,
    machine,
    String.raw`seq -f 'line %g' 200; printf '\n\n\n'
for ((n = 1; ; n++)); do
  printf '\033[?2026h\033[3A\r\033[J'
  for row in 1 2 3; do printf 'frame%s.\n' $n; sleep 0.008; done
  printf '\033[?2026l'; sleep 0.008
done`,
  )
  const frames = async () => (await drawn.jsonValue()).filter((frame) => frame.length > 0)
  await expect.poll(async () => new Set((await frames()).flat()).size).toBeGreaterThan(15)
  expect((await frames()).filter((frame) => frame.length !== 3 || frame[0] !== frame[2])).toEqual(
    [],
  )

  await pane.screen.hover({ force: true })
  await window.page.keyboard.press('Shift+PageUp')
  await expect(pane.screen).not.toContainText('frame')
  const scrolled = await pane.rows()
  const latest = async () => Number(/frame(\d+)/.exec(await reprise.read(pane.id))?.[1])
  const from = Number((await frames()).at(-1)?.[0])
  await expect.poll(latest).toBeGreaterThan(from + 40)
  expect(await pane.rows()).toEqual(scrolled)
  expect((await reprise.read(pane.id)).match(/frame\d/g)?.length ?? 0).toBeLessThanOrEqual(3)
})

test('vim, htop and tmux look the same after a switch of tabs, a move and a reload @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  writeFileSync(join(machine.project, 'wide.txt'), '漢字 👍 né|\n1234 56 78|\n')
  const window = await desktop.launch(machine.project)
  const { keyboard } = window.page
  const vim = await window.focusedPane()
  await window.page.emulateMedia({ colorScheme: 'dark' })
  await vim.run(String.raw`clear; printf '\033[38;2;250;128;114msalmon\033[m\n'; cat wide.txt`)
  await expect(vim.screen.getByText('salmon', { exact: true })).toHaveCSS(
    'color',
    'rgb(250, 128, 114)',
  )
  const endOf = (text: string) =>
    vim.screen.locator('> div', { hasText: text }).evaluate((row) => {
      const range = document.createRange()
      range.selectNodeContents(row)
      return range.getBoundingClientRect().right
    })
  // Within half a cell.
  expect(Math.abs((await endOf('漢字')) - (await endOf('1234')))).toBeLessThan(3.9)

  await vim.run(`vim -u NONE -N -n -c 'set mouse=a ttymouse=sgr' wide.txt`)
  await expect(vim.screen).toContainText('"wide.txt"')
  await window.page.mouse.click(...(await vim.pointAt('56')))
  await keyboard.type('x:w\n')
  await expect.poll(() => textOf(join(machine.project, 'wide.txt'))).toContain('1234 6 78|')

  const htop = await window.paneFrom(() => window.shortcut('pane.splitRight'))
  await htop.run('htop -d 100 -p $$')
  await expect(htop.screen).toContainText('Tasks')
  const tmux = await window.paneFrom(() => window.shortcut('pane.splitDown'))
  await tmux.run('tmux -S ~/tmux')
  await expect(tmux.screen).toContainText('[0]')
  await keyboard.press('Control+b')
  await keyboard.press('%')
  await expect(tmux.screen).toContainText('│')

  const panes = [vim, htop, tmux]
  const pids = () => Promise.all(panes.map(async ({ id }) => (await reprise.pane(id)).pid))
  const before = await pids()
  const expectSame = async () => {
    for (const pane of panes) {
      const differs = async () => {
        const shown = (await pane.rows()).join('\n').trim()
        return (await reprise.read(pane.id)).trim().endsWith(shown) && shown ? '' : shown || 'empty'
      }
      await expect.poll(differs).toBe('')
    }
  }
  await window.paneFrom(() => window.shortcut('tab.new'))
  await window.shortcut('tab.previous')
  await expectSame()
  await window.shortcut('swap.next')
  await expectSame()
  await window.page.reload()
  await expectSame()
  expect(await pids()).toEqual(before)
  await inspectView(window, 'programs')
})

test('text is found in the scrollback, and paths and safe links open', async ({
  desktop,
  machine,
}) => {
  const editor = join(machine.home, 'editor')
  writeFileSync(editor, '#!/bin/sh\necho "$@" >~/edited\n', { mode: 0o755 })
  appendFileSync(join(machine.home, '.profile'), 'export EDITOR=vim\n')
  const window = await desktop.launch(machine.project)
  const { page } = window
  const pane = await window.focusedPane()
  const opened = await window.watchBrowser()
  await runScript(
    pane,
    machine,
    String.raw`echo a Needle; seq 300; echo needle two; echo README.md:1:3 https://example.com/a
printf '\033]8;;file:///bin/sh\033\\harmless\033]8;;\033\\\n'`,
  )

  const prompt = expect.stringMatching(/[$#]$/)
  const lastRows = async (count: number) => (await pane.rows()).filter(Boolean).slice(-count)
  await expect.poll(() => lastRows(2)).toEqual(['harmless', prompt])
  await window.shortcut('edit.find')
  await page.getByRole('textbox', { name: 'Find in terminal' }).fill('needle')
  await expect(page.locator('.find-bar')).toContainText('2 of 2')
  await page.keyboard.press('Enter')
  await expect(pane.screen).toContainText('a Needle')
  await inspectView(window, 'find')
  await page.keyboard.press('Escape')
  await pane.expectFocused()
  await page.keyboard.press('Enter')
  // The new prompt moves every link up a row.
  await expect.poll(() => lastRows(3)).toEqual(['harmless', prompt, prompt])

  const follow = async (text: string) => {
    const [x, y] = await pane.pointAt(text)
    await page.mouse.move(x, y - 100)
    await expect(pane.element.locator('.xterm-cursor-pointer')).toHaveCount(0)
    await page.mouse.move(x, y)
    await expect(pane.element.locator('.xterm-cursor-pointer')).toHaveCount(1)
    await page.keyboard.down('ControlOrMeta')
    await page.mouse.click(x, y)
    await page.keyboard.up('ControlOrMeta')
  }
  await follow('harmless')
  await expect(page.getByText('Only web and mail links')).toBeVisible()
  await follow('https://')
  await expect.poll(opened).toEqual(['https://example.com/a'])

  const vim = await window.paneFrom(() => follow('README.md'))
  await expect(vim.screen).toContainText('# Project')
  await pane.expectFitted()
  await page.keyboard.type(':q\n')
  // A resize makes the terminal forget the link under the pointer.
  await expect(vim.element).toHaveCount(0)
  await pane.expectFitted()
  await window.shortcut('app.settings')
  await page.getByLabel('Editor').fill(`${editor} --at {line}:{column} {file}`)
  await page.keyboard.press('Enter')
  // The field is empty until the host has the setting.
  await expect(page.getByLabel('Editor')).toHaveValue(/--at/)
  await page.keyboard.press('Escape')
  await page.getByRole('tab').first().click()
  await follow('README.md')
  await expect
    .poll(() => textOf(join(machine.home, 'edited')))
    .toBe(`--at 1:3 ${machine.project}/README.md\n`)
  expect(readFileSync(join(machine.project, 'README.md'), 'utf8')).toBe('# Project\n')
})

test('a program may write the clipboard, and never read it', async ({ desktop, machine }) => {
  const window = await desktop.launch(machine.project)
  const pane = await window.focusedPane()
  const copy = `\\033]52;c;${Buffer.from('cöpied').toString('base64')}\\a`
  const received = await record(pane, machine, `printf '${copy}\\033]52;c;?\\a'`)
  await window.page.keyboard.type('x')
  await expect.poll(received).toBe('x')
  await expect
    .poll(() => window.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('cöpied')
})

test('a crash of the page loses no pane', async ({ desktop, machine, reprise }) => {
  const window = await desktop.launch(machine.project)
  const claude = await window.splitWith(await window.focusedPane(), 'right', 'claude')
  await claude.tell('otter')
  const { pid } = await reprise.pane(claude.id)
  const contents = await window.app.evaluateHandle(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const loaded = new Promise((resolve) => webContents.once('did-finish-load', resolve))
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    return loaded.then(() => webContents)
  })
  // Playwright cannot take up a page that has crashed.
  const shown = () =>
    contents.evaluate((own) =>
      own.executeJavaScript(
        `[...document.querySelectorAll('.xterm-rows')].map((one) => one.innerText)`,
      ),
    )
  await expect.poll(shown).toEqual([expect.any(String), expect.stringContaining('noted otter')])
  expect(await reprise.pane(claude.id)).toMatchObject({ pid, restore: { state: 'live' } })
})
