// What programs get from the keyboard, the clipboard, an input method and the mouse.
import { CORE_AGENTS } from '../support/agent-driver'
import { record, runScript } from '../support/recorder'
import { RemoteDriver } from '../support/remote-driver'
import { expect } from '../support/window'
import { test } from '../support/window-remote'

test('Shift+Enter and Ctrl+J start a line in each agent, also in a reopened window @long', async ({
  desktop,
  machine,
  reprise,
}) => {
  await reprise.json('hooks', 'install')
  const window = await desktop.launch(machine.project)
  await window.focusedPane()
  for (const agent of CORE_AGENTS) {
    const id = await reprise.open(undefined, { agent })
    await reprise.untilReady(id)
    for (const round of ['first', 'reopened']) {
      const pane = window.pane(id)
      await pane.focus()
      const words = [`${agent}${round}`, `second${round}`, `remember ${round}`]
      for (const [at, key] of ['Shift+Enter', 'Control+j', 'Enter'].entries()) {
        await pane.paste(words[at])
        await expect(pane.screen).toContainText(words[at])
        const rowOf = async (text: string) =>
          (await pane.rows()).findLastIndex((row) => row.includes(text))
        if (at > 0) expect(await rowOf(words[at])).toBe((await rowOf(words[at - 1])) + 1)
        await window.page.keyboard.press(key)
      }
      await expect(pane.screen).toContainText(`noted ${round}`)
      expect(machine.model.requestFor(words[0])?.prompt).toContain(words.join('\n'))
      await reprise.untilStatus(id, 'idle')
      if (round === 'reopened') break
      await window.closeWindow()
      await window.startAgain()
    }
  }
})

test('the kitty keyboard protocol is spoken only when asked for, also after a reload', async ({
  desktop,
  machine,
}) => {
  const window = await desktop.launch(machine.project)
  const press = async (...keys: string[]) => {
    for (const key of keys) await window.page.keyboard.press(key)
  }
  const plain = await record(await window.focusedPane(), machine)
  await press('Shift+Enter', 'Control+j', 'Enter', 'Escape')
  await expect.poll(plain).toBe('\n\n\r\x1b')

  const pane = await window.paneFrom(() => window.shortcut('tab.new'))
  const kitty = await record(pane, machine, String.raw`printf '\033[>1u'`)
  await press('Shift+Enter', 'Enter')
  await window.page.reload()
  await expect(pane.screen).toContainText('recording')
  await pane.expectFocused()
  await press('Shift+Enter', 'Escape')
  await expect.poll(kitty).toBe('\x1b[13;2u\r\x1b[13;2u\x1b[27u')
})

test('pastes arrive bracketed and exact, also in an agent after Ctrl+C', async ({
  desktop,
  machine,
}) => {
  const line = 'näive 漢字 👍 $HOME `x` '.repeat(80).trim()
  const block = Array.from({ length: 100 }, (_, at) => `${at} ${line}`).join('\n')
  const window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  const received = await record(shell, machine, String.raw`printf '\033[?2004h'`)
  await shell.paste(line)
  await shell.paste(block)
  const bracketed = (text: string) => `\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`
  await expect.poll(() => received() === bracketed(line) + bracketed(block)).toBe(true)
  // Pasted text cannot end the paste early, and have the rest taken for keys.
  await shell.paste('a\x1b[201~rm x\nend')
  await expect.poll(received).toContain('end\x1b[201~')
  expect(received().split('\x1b[201~')).toHaveLength(4)

  const claude = await window.splitWith(shell, 'right', 'claude')
  await window.page.keyboard.type('discarded')
  await expect(claude.screen).toContainText('discarded')
  await window.page.keyboard.press('Control+c')
  await expect(claude.screen).not.toContainText('discarded')
  for (const [word, text] of Object.entries({ line, block })) {
    await claude.paste(text)
    await expect(claude.screen).toContainText('[Pasted text')
    await claude.tell(word)
    expect(machine.model.conversationFor(`remember ${word}`).includes(text)).toBe(true)
  }
})

test('composed Hangul arrives once and in order while the pane repaints, here and over SSH @long', async ({
  desktop,
  machine,
  remote,
  reprise,
}) => {
  const window = await desktop.launch(machine.project)
  const here = await window.focusedPane()
  const box = new RemoteDriver(reprise, remote)
  const devTools = await window.page.context().newCDPSession(window.page)
  const syllables = Array.from({ length: 50 }, (_, at) => String.fromCodePoint(0xac00 + at * 197))
  const repaint = String.raw`while :; do printf '\033[H\033[2Jrecording %s' $RANDOM; sleep 0.03; done &`

  for (const where of [machine, remote.machine]) {
    if (where !== machine) await box.add()
    const pane =
      where === machine
        ? here
        : window.pane(await reprise.open(undefined, { host: box.name, cwd: where.project }))
    const received = await record(pane, where, repaint)
    for (const text of syllables) {
      for (const step of ['ㄱ', '가', text]) {
        const caret = { selectionStart: 1, selectionEnd: 1 }
        await devTools.send('Input.imeSetComposition', { text: step, ...caret })
      }
      await devTools.send('Input.insertText', { text })
    }
    await expect.poll(received).toBe(syllables.join(''))
  }
})

test('mouse reports end with the program that asked for them, however it ends', async ({
  desktop,
  machine,
}) => {
  let window = await desktop.launch(machine.project)
  const { id } = await window.focusedPane()
  const mouseOn = String.raw`printf '\033[?1049h\033[?1003h\033[?1006h'`
  const moveMouse = async () => {
    const { x, y } = await window.pane(id).box()
    await window.page.mouse.move(x + 100, y + 100)
    await window.page.mouse.move(x + 200, y + 200, { steps: 5 })
  }
  const expectCleanPrompt = async (word: string) => {
    const pane = window.pane(id)
    await expect.poll(async () => (await pane.rows()).findLast(Boolean)).toMatch(/[#$]$/)
    await moveMouse()
    await pane.run(`echo ${word}$((6*7))`)
    await expect.poll(() => pane.rows()).toContain(`${word}42`)
  }

  await runScript(window.pane(id), machine, `${mouseOn}\nkill -KILL $$`)
  await expect(window.pane(id).screen).toContainText('Killed')
  await expectCleanPrompt('killed')

  const received = await record(window.pane(id), machine, mouseOn)
  await moveMouse()
  await expect.poll(received).toMatch(/\[<35;\d+;\d+M/)
  await desktop.screenSaved(id, 'recording')
  await desktop.powerOff()
  window = await desktop.launch()
  await expectCleanPrompt('rebooted')
})
