import { randomUUID } from 'node:crypto'
import { chmodSync, existsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { filesUnder, writeFile } from '../support/files'
import { clearTo, credentialsOf } from '../support/hook-caller'
import { runProgram } from '../support/reprise'
import { useStandIn } from '../support/stand-in'
import { expect, test } from '../support/window'

const NOBODY = ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups']

test('another user can reach neither the socket, the state nor a token @privileged', async ({
  machine,
  reprise,
}) => {
  useStandIn(reprise)
  // A home that anyone may enter, as on many servers.
  chmodSync(machine.root, 0o755)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  await reprise.call('history.list', { query: 'walrus', fresh: true })
  await expect.poll(() => filesUnder(reprise.paths.scrollback)).not.toEqual([])
  const { pid, url } = await credentialsOf(reprise, pane)
  const asOther = (...words: string[]) => runProgram([...NOBODY, ...words], { env: machine.env })

  const open = writeFile(join(machine.root, 'open'), 'for anyone')
  expect((await asOther('cat', open)).stdout).toBe('for anyone')
  const { home, runtime, socket, database, historyIndex, scrollback } = reprise.paths
  const secrets = [database, historyIndex, ...filesUnder(scrollback), `/proc/${pid}/environ`]
  for (const path of [home, runtime, ...secrets]) {
    expect((await asOther('cat', path)).stderr, path).toContain('Permission denied')
  }
  const knock = await asOther('curl', '-sv', '--unix-socket', socket, 'http://localhost')
  expect(knock.stderr).toContain('Permission denied')
  const forged = ['-s', '-H', `X-Reprise-Pid: ${pid}`, '-d', clearTo(randomUUID()), url]
  expect((await asOther('curl', '-w', '%{http_code}', ...forged)).stdout).toMatch(/401$/)
  expect((await reprise.pane(pane)).sessionId).toBe(session)

  // Each part too, in case the folder's own mode is lost. Copies of sessions keep the agent's modes.
  const isOpen = (path: string): boolean =>
    path === home ||
    (((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) > 0 && isOpen(dirname(path)))
  expect(filesUnder(home).filter(isOpen)).toEqual([])
})

test("a pane's token cannot change another pane, by request or through the spool", async ({
  reprise,
}) => {
  useStandIn(reprise)
  await reprise.start()
  const [thief, victim] = [await reprise.open(['claude']), await reprise.open(['claude'])]
  await reprise.remember(thief, 'a')
  const session = await reprise.remember(victim, 'b')
  const { token, post } = await credentialsOf(reprise, thief)
  const { pid } = await credentialsOf(reprise, victim)

  await post(clearTo(randomUUID()), { 'x-reprise-pid': String(pid), 'x-reprise-pane': victim })
  const event = join(reprise.paths.spool, `${victim}.1.event`)
  writeFile(event, `${token} ${pid} 1\n${clearTo(randomUUID())}`)
  await expect.poll(() => existsSync(event)).toBe(false)

  expect(await reprise.call('pane.history', { pane: victim })).toHaveLength(1)
  await reprise.reboot()
  expect((await reprise.untilRestore(victim, 'confirmed')).sessionId).toBe(session)
})

test('a title, a branch name and a transcript stay text', async ({ desktop, machine, reprise }) => {
  useStandIn(reprise)
  const { project, env, home } = machine
  const branch = '$(id>ran)`id>ran`;<img/src=x>'
  expect((await runProgram(['git', 'switch', '-c', branch], { cwd: project, env })).status).toBe(0)
  const title = `<img src=x> $(touch ran) '; touch ran; ' --flag`
  const answer = `<script>window.ran=1</script> <iframe src="${machine.model.url}"></iframe>\n\n![picture](${machine.model.url}/x.png) [link](file:///etc/passwd) [script](javascript:alert(1))`
  const session = randomUUID()
  const lines = [
    { type: 'user', cwd: project, sessionId: session, message: { content: title } },
    { type: 'assistant', message: { content: [{ type: 'text', text: answer }] } },
  ]
  writeFile(
    join(home, `.claude/projects/stand-in/${session}.jsonl`),
    lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
  )

  const window = await desktop.launch(project)
  const { page } = window
  await window.focusedPane()
  await expect(page.locator('.git-line')).toContainText(branch)
  await window.shortcut('history.search')
  await page.getByText(title).first().click()
  await expect(page.getByText('[image: picture]')).toBeVisible()
  await expect(page.locator('main').locator('img, iframe, script, a')).toHaveCount(0)
  const pane = await window.paneFrom(() => window.button('Resume').click())
  await expect(pane.header).toContainText(title)

  expect(await page.evaluate(() => 'ran' in globalThis)).toBe(false)
  expect(filesUnder(machine.root).filter((file) => file.endsWith('/ran'))).toEqual([])
})
