// Agents that the settings describe. The first is the manual's own example, read from its page.
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile, writeScript } from '../support/files'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { checkout, type Reprise } from '../support/reprise'

const page = readFileSync(join(checkout, 'docs/custom-agents.md'), 'utf8')
const example = (language: string) => page.split(`\`\`\`${language}\n`)[1].split('```')[0]

function installNotes(home: string): void {
  writeFile(join(home, 'bin/notes'), example('sh'), 0o755)
  writeFile(join(home, '.bashrc'), 'PATH=~/bin:$PATH\n')
}

/** The saved screen shows the note once. Only the resumed program shows it without its prompt. */
async function expectNoteBack(reprise: Reprise, pane: string, sessionId: string, note: string) {
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ agent: 'notes', sessionId })
  await reprise.untilText(pane, new RegExp(`^${note}$`, 'm'))
}

async function takeNote(reprise: Reprise, pane: string, note: string): Promise<string> {
  const { sessionId } = await reprise.until(pane, { agent: 'notes', sessionId: expect.any(String) })
  await reprise.untilText(pane, 'notes>')
  await reprise.enter(pane, note)
  // The next prompt comes once the note is in its file.
  await reprise.untilText(pane, new RegExp(`${note}\\s+notes>`))
  await expect.poll(async () => (await reprise.readiness(pane))?.argv).toContain(sessionId)
  return sessionId
}

test("the manual's example comes back, from the menu and typed by hand", async ({
  machine,
  reprise,
}) => {
  installNotes(machine.home)
  await reprise.start()
  reprise.writeSettings(JSON.parse(example('json')))
  const [fromMenu, typed] = [
    await reprise.open(undefined, { agent: 'notes' }),
    await reprise.open(),
  ]
  await reprise.enter(typed, 'notes')
  const [first, second] = [
    await takeNote(reprise, fromMenu, 'walrus'),
    await takeNote(reprise, typed, 'marmot'),
  ]
  await reprise.reboot()
  await expectNoteBack(reprise, fromMenu, first, 'walrus')
  await expectNoteBack(reprise, typed, second, 'marmot')

  await reprise.powerOff()
  rmSync(join(machine.home, `.notes/${first}.txt`))
  expect(JSON.parse((await reprise.cli('check', '--json')).stdout).panes).toMatchObject([
    { reason: 'session-missing' },
    { ready: true },
  ])
  expect(await reprise.cli('track', 'some-id')).toEqual({ status: 0, stdout: '', stderr: '' })
  expect(await reprise.cli('track', '--', '--flag')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('an id is'),
  })
})

test("it works on a remote from this machine's settings, also when the remote's state is lost @long", async ({
  reprise,
  remote,
}) => {
  installNotes(remote.machine.home)
  remote.own()
  reprise.writeSettings(JSON.parse(example('json')))
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  expect((await box.add()).capabilities).toContain('agent-session.notes-resume.v1')
  const pane = await box.open(undefined, 'notes')
  const sessionId = await takeNote(reprise, pane, 'walrus')
  await remote.powerOff()
  await reprise.until(pane, { offline: true })
  await box.wipeState()
  await remote.powerOn()
  await expectNoteBack(reprise, pane, sessionId, 'walrus')
})

test("an id can come from a hook's payload, and with no transcript only the agent's word confirms it", async ({
  machine,
  reprise,
}) => {
  const tool = writeScript(
    join(machine.home, 'tool.sh'),
    `while echo "ready \${1:-new}" && read -r status; do
       echo '{"session": {"id": "abc-1"}}' | reprise track --status "$status"
     done`,
  )
  const agent = { command: ['sh', tool], resume: ['sh', tool, '--id={id}'], idField: 'session.id' }
  reprise.writeSettings({ customAgents: { tool: agent } })
  await reprise.start()
  const pane = await reprise.open(undefined, { agent: 'tool' })
  await reprise.enter(pane, 'waiting')
  await reprise.until(pane, { sessionId: 'abc-1', status: 'waiting' })
  await reprise.reboot()
  await reprise.untilText(pane, 'ready --id=abc-1')
  expect((await reprise.pane(pane)).restore).toMatchObject({
    state: 'launched',
    warnings: [expect.stringContaining('cannot look')],
  })
  await reprise.enter(pane, 'idle')
  await reprise.untilRestore(pane, 'confirmed')
})

test('an agent that cannot be resumed is warned of, and comes back as a shell that says so', async ({
  machine,
  reprise,
}) => {
  const program = writeScript(join(machine.home, 'bin/command-code'), 'echo a stand-in; exec cat')
  await reprise.start()
  const pane = await reprise.open([program])
  expect(await reprise.readiness(pane)).toMatchObject({
    ready: false,
    reason: 'not-resumable',
    message: expect.stringContaining('command-code'),
  })
  await reprise.reboot()
  await reprise.untilRestore(pane, 'blocked', 'not-resumable')
  await reprise.until(pane, { restore: { actions: ['start-fresh', 'open-shell'] } })
  await reprise.enter(pane, 'echo shell-$((6*7))')
  await reprise.untilText(pane, 'shell-42')
  await reprise.json('pane', 'start-fresh', pane)
  await reprise.until(pane, { agent: 'command-code', unprotected: expect.any(String) })
})

test('an agent whose hooks have gone silent is unprotected until they speak again @long', async ({
  reprise,
}) => {
  await reprise.start()
  const forwarder = join(reprise.paths.integration, 'hooks/forward.sh')
  const working = readFileSync(forwarder)
  // An agent that leaves no other evidence of its session.
  await reprise.json('hooks', 'install', 'gemini')
  const pane = await reprise.open(['gemini'])
  // A launch would mend it.
  await reprise.untilReady(pane)
  writeFile(forwarder, '')
  await reprise.prompt(pane, 'remember walrus')
  await reprise.until(pane, { unprotected: expect.stringContaining('has not reported') })
  expect(await reprise.readiness(pane)).toMatchObject({ ready: false })
  writeFile(forwarder, working)
  await reprise.remember(pane, 'marmot')
  expect(await reprise.pane(pane)).toMatchObject({ unprotected: null })
  expect(await reprise.readiness(pane)).toMatchObject({ ready: true })
})
