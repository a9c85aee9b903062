import { FLOOD_END, writeFlood } from '../support/flood'
import { expect, type PaneOnScreen, test } from '../support/window'

/** All that its scrollback and screen hold, read a page at a time as a user would. */
async function scrolledThrough(pane: PaneOnScreen, firstLine: string): Promise<string[]> {
  await pane.focus()
  let lines = await pane.rows()
  while (lines[0] !== firstLine) {
    const [top] = lines
    await pane.element.page().keyboard.press('Shift+PageUp')
    await expect.poll(async () => (await pane.rows())[0], { intervals: [10] }).not.toBe(top)
    const rows = await pane.rows()
    lines = [...rows.slice(0, rows.indexOf(top)), ...lines]
  }
  return lines.slice(0, lines.findLastIndex(Boolean) + 1)
}

test('after a flood, seen or hidden, the window holds what the mirror does; Ctrl+C ends one', async ({
  desktop,
  machine,
  reprise,
}) => {
  reprise.writeSettings({ scrollback: 1000 })
  const flood = writeFlood(machine.root, 8)
  const window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  const expectSameAsMirror = async (lastWords: string) => {
    await reprise.untilText(shell.id, new RegExp(`${lastWords}\\n[^\\n]*[$#]$`))
    const mirror = (await reprise.read(shell.id)).split('\n')
    expect(mirror.length).toBeGreaterThan(1000)
    await expect.poll(async () => (await shell.rows()).slice(-2)).toEqual(mirror.slice(-2))
    // The scrollback follows the last screen of a flood.
    await expect
      .poll(async () => {
        await shell.focus()
        await window.page.keyboard.press('Shift+PageUp')
        return (await shell.rows()).at(-1)
      })
      .not.toBe(mirror.at(-1))
    await window.page.keyboard.press('Shift+PageDown')
    await window.page.keyboard.press('Shift+PageDown')
    await window.page.keyboard.press('ArrowRight')
    await expect.poll(async () => (await shell.rows()).at(-1)).toBe(mirror.at(-1))
    expect(await scrolledThrough(shell, mirror[0])).toEqual(mirror)
  }

  await shell.run(`cat ${flood}`)
  await expectSameAsMirror(FLOOD_END)

  await reprise.open()
  await expect(shell.element).toBeHidden()
  await reprise.enter(shell.id, `head -n 50000 ${flood}; echo out of $((1+1)) sights`)
  await reprise.untilText(shell.id, 'out of 2 sights')
  await reprise.call('pane.focus', { pane: shell.id })
  await expectSameAsMirror('out of 2 sights')

  await shell.run('yes going on')
  await expect.poll(async () => (await shell.rows())[0]).toBe('going on')
  await window.page.keyboard.press('Control+C')
  await shell.run('echo status $?')
  await expect(shell.screen).toContainText('status 130')
})
