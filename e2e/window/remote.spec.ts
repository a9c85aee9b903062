// Workspaces over SSH, through the real window and a real sshd.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DRIVERS } from '../support/agent-driver'
import { READY_TEXT } from '../support/machine'
import { buildOtherHost } from '../support/other-build'
import { isAlive } from '../support/processes'
import { BOTH_REMOTES } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { BROWSER_WORDS, signInThroughBrowser } from '../support/ssh/approval'
import { expect } from '../support/window'
import { addToSshConfig, answer, connectTo, openProject, test } from '../support/window-remote'

/** A full-screen program that marks its first and last cell, with the size that it sees. */
const FRAME = String.raw`printf '\033[?1049h'
while :; do
  set -- $(stty size)
  printf '\033[H\033[2Jsize %s %s\033[%s;%sH#' $1 $2 $1 $2
  sleep 0.1
done`

test('signs in with a password and a code, and both agents come back after the remote reboots @long @privileged', async ({
  desktop,
  makeRemote,
  reprise,
}, testInfo) => {
  const remote = await makeRemote({
    hostname: 'devbox',
    signIn: 'password-and-code',
    knownHost: false,
  })
  const folder = remote.machine.folder('project/api')
  // Killed soon after a start, Claude Code would come back with another renderer, and say so.
  await remote.run('echo export CLAUDE_CODE_NO_FLICKER=1 >> .profile')
  addToSshConfig(reprise, remote)
  const window = await desktop.launch()
  const { page } = window
  await window.resize(1600, 960)

  await window.button('Connect over SSH…').click()
  await page.getByRole('option', { name: `devbox dev@127.0.0.1:${remote.port}` }).click()
  const keyQuestion = page.getByRole('dialog', { name: 'Continue connecting to devbox?' })
  await expect(keyQuestion).toContainText('SHA256:')
  await keyQuestion.getByRole('button', { name: 'Cancel' }).click()
  await expect(page.getByRole('dialog', { name: 'Could not connect to devbox' })).toBeVisible()
  expect(readFileSync(remote.knownHostsFile, 'utf8')).toBe('')
  await window.button('Retry').click()
  await window.button('Yes, connect').click()
  await answer(window, /Password/, remote.password)
  await answer(window, /Verification code/, remote.code)

  await page.getByRole('option', { name: 'project' }).click()
  await page.getByRole('option', { name: 'api' }).click()
  const shell = await window.paneFrom(() => window.button('Open this folder').click())
  const group = page.getByRole('region', { name: 'devbox' })
  await expect(group.getByRole('img', { name: 'Connected' })).toBeVisible()
  await expect(page.locator('.status-bar')).toContainText('devbox:~/project/api')

  const claude = await window.paneFrom(async () => {
    await shell.press('Split right')
    await window.pick('Claude Code')
  })
  const hermes = await window.paneFrom(async () => {
    await shell.press('Split down')
    await window.pick('Hermes')
    await expect(window.dialog).toContainText('follow Hermes sessions on devbox?')
    await window.button('Allow and start').click()
  })
  await expect(claude.screen).toContainText(READY_TEXT.claude)
  await claude.tell('pelican')
  await expect(hermes.screen).toContainText(READY_TEXT.hermes)
  await hermes.tell('walnut')
  expect((await reprise.call('hooks.status', { agent: 'hermes' })).state).toBe('not-installed')

  await window.button('Safe to reboot: 3 of 3 panes').click()
  await expect(window.dialog.getByRole('listitem', { name: 'devbox' })).toContainText('reboot')
  await expect(window.dialog.locator(`[data-pane="${claude.id}"]`)).toContainText('claude --resume')
  await window.button('Done').click()

  await remote.powerOff()
  await expect(group).toContainText('Offline')
  await expect(claude.offlineNote).toContainText('devbox is offline.')
  await expect(hermes.header).toContainText('Offline')
  await expect(claude.screen).toContainText('noted pelican')
  await remote.powerOn()
  await answer(window, /Password/, remote.password)
  await answer(window, /Verification code/, remote.code)

  await expect(window.banner).toContainText('Restored 2 of 2 sessions after a reboot of devbox.')
  const agents = [
    { agent: 'claude', pane: claude, word: 'pelican' },
    { agent: 'hermes', pane: hermes, word: 'walnut' },
  ] as const
  for (const { agent, pane, word } of agents) {
    await pane.expectResumed(agent)
    await pane.say(`recall ${agent}`)
    await expect(pane.screen).toContainText(`recalled ${agent}`)
    const conversation = remote.machine.model.conversationFor(`recall ${agent}`)
    expect(conversation.match(/remember (pelican|walnut)/g)).toEqual([`remember ${word}`])
    await expect(pane.header.getByRole('status', { name: 'Restored' })).toBeVisible()
    expect((await reprise.pane(pane.id)).cwd).toBe(folder)
  }

  await reprise.call('pane.rename', { pane: hermes.id, name: 'remember walnut' })
  await shell.run('git log --oneline')
  await expect(shell.screen).toContainText('Start the project')
  await page.emulateMedia({ colorScheme: 'dark' })
  await expect(hermes.header).toContainText('Idle')
  // The picture in docs/remote.md.
  await page.screenshot({ path: testInfo.outputPath('remote.png') })

  await window.button('Details').click()
  await expect(window.dialog.locator(`[data-pane="${hermes.id}"]`)).toContainText('devbox:')
})

for (const where of BOTH_REMOTES) {
  test(`a remote shell takes files, pastes, resizes and ports as a local one would${where}`, async ({
    desktop,
    remote,
    reprise,
  }) => {
    addToSshConfig(reprise, remote)
    writeFileSync(join(remote.machine.project, 'frame.sh'), FRAME)
    remote.own()
    const window = await desktop.launch()
    const { page } = window
    await connectTo(window, `${remote.user}@127.0.0.1:${remote.port}`)
    const shell = await openProject(window)
    const fileThere = (name: string) => readFileSync(join(remote.machine.project, name))

    await test.step('a pasted image and a dropped file arrive as paths', async () => {
      const image = await window.pictureOfItself()
      await window.copyImage(image)
      await page.keyboard.type('cp ')
      await window.shortcut('edit.paste')
      await expect(shell.screen).toContainText('image.png')
      await shell.run('pasted; echo "copied-$?"')
      await expect(shell.screen).toContainText('copied-0')
      expect(fileThere('pasted').equals(image)).toBe(true)

      const notes = join(reprise.machine.home, "Ann's notes.txt")
      writeFileSync(notes, 'dropped-text\n')
      await page.keyboard.type('clear; cat ')
      await shell.drop(notes)
      await expect(shell.screen).toContainText('notes.txt')
      await expect(shell.screen).not.toContainText(reprise.machine.home)
      await page.keyboard.press('Enter')
      await expect(shell.screen).toContainText('dropped-text')
    })

    await test.step('keys are dropped while offline, and a paste is one block afterwards', async () => {
      await remote.link.cut()
      await expect(shell.offlineNote).toContainText('Keys are not sent.')
      await shell.run('echo offline >> lines')
      await remote.link.restore()
      await expect(shell.offlineNote).toBeHidden()

      // Its echo follows the new link's screen, so the paste depends on the modes in that.
      await page.keyboard.type('echo first-')
      await expect(shell.screen).toContainText('echo first-')
      await window.copyText('one >> lines\necho two >> lines\necho three >> lines')
      await window.shortcut('edit.paste')
      await expect(shell.screen).toContainText('echo three')
      // Line by line, the first two would have run by now.
      expect(() => fileThere('lines')).toThrow('ENOENT')
      await page.keyboard.press('Enter')
      await expect
        .poll(async () => (await remote.run('cat project/lines')).stdout)
        .toBe('first-one\ntwo\nthree\n')
    })

    await test.step('a full-screen program that was hidden during a resize fits when shown', async () => {
      const frameFillsPane = async () => {
        const rows = await shell.rows()
        const [, lines, columns] = /^size (\d+) (\d+)/.exec(rows[0] ?? '') ?? []
        const blank = Array(Number(lines ?? 2) - 2).fill('')
        expect(rows).toEqual([`size ${lines} ${columns}`, ...blank, '#'.padStart(Number(columns))])
        await expect(shell.screen).toBeInViewport({ ratio: 1, timeout: 100 })
        const [pane, screen] = [await shell.box(), await shell.screen.boundingBox()]
        expect(screen?.width).toBeGreaterThan(pane.width * 0.9)
        expect(screen?.height).toBeGreaterThan(pane.height * 0.85)
      }
      await window.resize(1400, 900)
      await shell.run('sh frame.sh')
      await expect(frameFillsPane).toPass()
      await window.paneFrom(() => window.shortcut('tab.new'))
      await window.resize(900, 600)
      await window.shortcut('tab.previous')
      await expect(frameFillsPane).toPass()
      await page.keyboard.press('Control+C')
    })

    const card = window.dialog.getByRole('listitem', { name: '127.0.0.1' })
    await test.step('a forwarded port opens in the browser, and shows in the hosts panel', async () => {
      await shell.run(
        `node -e "http.createServer((_, r) => r.end(os.userInfo().username + os.homedir())).listen(0, '127.0.0.1', function () { console.log('port=' + this.address().port) })"`,
      )
      await expect(shell.screen).toContainText(/port=\d+/)
      const [, port = ''] = /port=(\d+)/.exec(await reprise.read(shell.id)) ?? []

      const opened = await window.watchBrowser()
      await window.shortcut('remote.forward')
      await answer(window, /^Port on/, port)
      await expect.poll(opened).toHaveLength(1)
      const [address = ''] = await opened()
      // Both machines share a network, so the server's own number is taken here.
      expect(new URL(address).port).not.toBe(port)
      expect(await (await fetch(address)).text()).toBe(remote.user + remote.machine.home)
      await window.button('Close dialog').click()

      await window.button('127.0.0.1: connected').click()
      await expect(card).toContainText(
        `${(await reprise.state()).info.version} on ${process.platform}`,
      )
      await expect(card).toContainText(/Round trip\d+ ms/)
      await card.getByText('none missing').click()
      await expect(card.getByText('agent-session.hermes-resume.v1')).toBeVisible()
      await card.getByRole('checkbox', { name: /on its PATH/ }).check()
      await expect
        .poll(async () => (await remote.run('.local/bin/reprise host status')).status)
        .toBe(0)

      await card.getByRole('button', { name: `Stop forwarding ${port}` }).click()
      await expect(card).not.toContainText('localhost')
    })

    await test.step("a changed host key stops the link, with ssh's reason", async () => {
      await remote.changeHostKey()
      await card.getByRole('button', { name: 'Reconnect' }).click()
      await expect(card.getByRole('alert')).toContainText('REMOTE HOST IDENTIFICATION HAS CHANGED')
      await expect(card).toContainText('Disconnected')
      await window.button('Done').click()
      await expect(shell.offlineNote).toContainText('IDENTIFICATION HAS CHANGED')
    })
  })
}

test('a pane on a host that is too old resumes after Update host, and runs on after Quit @long', async ({
  desktop,
  makeRemote,
  reprise,
}) => {
  const remote = await makeRemote({ signIn: 'passphrase' })
  addToSshConfig(reprise, remote)
  const { machine } = remote
  const window = await desktop.launch()
  await connectTo(window, remote.destination)
  await answer(window, /passphrase/, remote.passphrase)
  const shell = await openProject(window)
  const claude = await window.splitWith(shell, 'right', 'claude')
  await claude.tell('pelican')

  const { settingsFile } = await new RemoteDriver(reprise, remote).there('host status')
  const old = await buildOtherHost(join(machine.home, 'old'), {
    version: '0.0.9',
    without: 'claude',
  })
  await remote.powerOff()
  const started = await remote.run(
    `REPRISE_HOME='${join(settingsFile, '..')}' node '${old}' host start`,
  )
  expect(started.status, started.stderr).toBe(0)
  await remote.powerOn()
  await window.page.getByLabel(/passphrase/).click()
  await answer(window, /passphrase/, remote.passphrase)

  await expect(claude.panel).toContainText('does not know Claude Code')
  await window.button(`${remote.destination}: connected`).click()
  await expect(window.dialog).toContainText('0.0.9')
  const missing = window.dialog.locator('.capabilities > li', {
    has: window.page.getByLabel('Missing'),
  })
  await expect(missing).toHaveText(['agent-session.claude-resume.v1'])
  await window.button('Done').click()

  await claude.panel.getByRole('button', { name: 'Update host' }).click()
  await answer(window, /passphrase/, remote.passphrase)
  await expect(claude.header.getByRole('status', { name: 'Restored' })).toBeVisible()
  await claude.expectResumed('claude')
  const turn = machine.model.hold('recall slowly')
  await claude.say('recall slowly')
  await turn.requested
  expect(machine.model.conversationFor('recall slowly')).toContain('remember pelican')

  await expect(claude.header).toContainText('Working')
  const { pid } = await reprise.pane(claude.id)
  await window.quit()
  turn.release()
  await expect
    .poll(
      async () => (await remote.run(`.local/share/reprise/reprise pane read ${claude.id}`)).stdout,
    )
    .toContain('recalled slowly')
  expect(await isAlive(pid)).toBe(true)
})

test("a sign-in that waits for a browser shows its address, and the reader's error goes with the outage @long", async ({
  desktop,
  remote,
  reprise,
}, testInfo) => {
  await remote.run(`cd project && ${DRIVERS.claude.oneTurn.join(' ')} 'remember walrus'`)
  const gate = signInThroughBrowser(remote)
  addToSshConfig(reprise, remote)
  const window = await desktop.launch()
  const { page } = window

  await connectTo(window, remote.destination)
  await expect(window.dialog.locator('.ssh-words')).toHaveText(BROWSER_WORDS)
  await window.dialog.getByRole('button', { name: 'Copy address' }).click()
  await expect
    .poll(() => window.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe(BROWSER_WORDS.split('\n')[1])
  await page.screenshot({ path: testInfo.outputPath('dialog.png') })
  gate.approve()
  const shell = await openProject(window)
  await window.shortcut('history.search')
  const row = page.locator('.session-row')
  await expect(row).toContainText('remember walrus')

  gate.withdraw()
  await remote.link.cut()
  await remote.link.restore()
  await expect(shell.offlineNote.locator('.ssh-words')).toHaveText(BROWSER_WORDS)
  await page.screenshot({ path: testInfo.outputPath('pane.png') })
  await shell.offlineNote.getByRole('button', { name: 'Cancel' }).click()
  await expect(shell.offlineNote).toContainText('Connecting was cancelled.')

  await page.getByRole('button', { name: /^Reboot:/ }).click()
  await expect(window.dialog).toContainText('1 pane could not be checked.')
  await page.screenshot({ path: testInfo.outputPath('readiness.png') })
  await page.keyboard.press('Escape')

  await row.click()
  const reader = page.getByRole('region', { name: 'Past conversation' })
  await expect(reader).toContainText('out of reach')
  gate.approve()
  await reprise.call('remote.reconnect', { host: remote.destination })
  await expect(reader).toContainText('noted walrus')
  await expect(reader).not.toContainText('out of reach')
})
