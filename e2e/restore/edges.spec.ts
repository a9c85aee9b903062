// Rare turns of events in which a conversation could be dropped, with the stand-in and real shells.
import { readFileSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { findProgram } from '../../src/main/platform/programs'
import { writeFile, writeScript } from '../support/files'
import { processTable } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

const RC_FILES = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' }

async function openShell(reprise: Reprise, shell: keyof typeof RC_FILES, rc: string) {
  writeFile(join(reprise.machine.home, RC_FILES[shell]), `${rc}\n`)
  reprise.env.SHELL = findProgram(shell, reprise.env, '/') as string
  await reprise.start()
  return reprise.open()
}

async function typeAgent(reprise: Reprise, pane: string, line: string): Promise<string> {
  await reprise.enter(pane, line)
  await reprise.until(pane, { agent: 'claude' })
  return reprise.remember(pane, 'walrus')
}

for (const [name, rc] of Object.entries({
  'a command in front': 'PROMPT_COMMAND="history -a; $PROMPT_COMMAND"',
  'an array, a DEBUG trap and set -u': `set -u; trap ': "$_"' DEBUG; PROMPT_COMMAND=(true "\${PROMPT_COMMAND[@]}")`,
  'been replaced': 'PROMPT_COMMAND="history -a"',
})) {
  test(`a killed agent is not taken for quit when bash's prompt has ${name}`, async ({
    reprise,
  }) => {
    useStandIn(reprise)
    const pane = await openShell(reprise, 'bash', rc)
    await reprise.enter(pane, '. ~/.bashrc; (exit 3)')
    await reprise.enter(pane, 'echo "status=$?" word')
    await reprise.enter(pane, 'echo "last=$_"')
    await reprise.untilText(pane, /status=3 word[\s\S]*last=word/)
    const sessionId = await typeAgent(reprise, pane, 'claude')
    const owner = join(reprise.machine.home, 'stand-in', `${sessionId}.owner`)
    process.kill(Number.parseInt(readFileSync(owner, 'utf8'), 10), 'SIGKILL')
    expect(await reprise.untilStatus(pane, 'asleep')).toMatchObject({
      sessionId,
      restore: { state: 'pending', message: expect.stringContaining('status 137') },
    })
  })
}

for (const shell of ['bash', 'zsh', 'fish'] as const) {
  test(`a ${shell} function named like a program is not taken for a wrapper`, async ({
    reprise,
  }) => {
    writeScript(join(dirname(useStandIn(reprise).program), 'cc'), 'echo a compiler')
    const rc = shell === 'fish' ? 'alias cc claude' : 'cc() { claude "$@"; }'
    const pane = await openShell(reprise, shell, rc)
    await typeAgent(reprise, pane, 'cc --model other')
    expect(await reprise.readiness(pane)).toMatchObject({ ready: true })
  })
}

for (const shell of ['bash', 'zsh'] as const) {
  test(`an agent is still tracked after "exec ${shell}"`, async ({ reprise }) => {
    const bin = dirname(useStandIn(reprise).program)
    const pane = await openShell(reprise, shell, `PATH=${bin}:$PATH; echo rc-was-read`)
    await reprise.enter(pane, `exec ${shell}`)
    await reprise.untilText(pane, /rc-was-read[\s\S]*rc-was-read/)
    await typeAgent(reprise, pane, 'claude')
    expect(await reprise.readiness(pane)).toMatchObject({ ready: true })
  })
}

test('Ctrl+Z does not strand an agent that replaced its shell', async ({ reprise }) => {
  useStandIn(reprise)
  const pane = await openShell(reprise, 'bash', '')
  await typeAgent(reprise, pane, 'exec claude')
  const pid = (await reprise.pane(pane)).pid as number
  const isStopped = async () => (await processTable.get(pid))?.stopped
  // What an agent does to itself on that key.
  process.kill(pid, 'SIGSTOP')
  await expect.poll(isStopped).toBe(true)
  await reprise.type(pane, '\x1a')
  await expect.poll(isStopped).toBe(false)
})

test('answering a question that ends a resume early is not quitting the conversation', async ({
  reprise,
}) => {
  const { program } = useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const sessionId = await reprise.remember(pane, 'walrus')
  await reprise.powerOff()
  renameSync(program, `${program}.kept`)
  writeScript(program, 'echo "Update now?"; read -r answer')
  await reprise.start()
  await reprise.untilText(pane, 'Update now?')
  await reprise.enter(pane, 'y')
  expect(await reprise.untilStatus(pane, 'asleep')).toMatchObject({
    sessionId,
    restore: { state: 'blocked', reason: 'exited' },
  })
  renameSync(`${program}.kept`, program)
  await reprise.call('pane.retry', { pane })
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId })
})

test('a conversation held after a mismatch is in the history, though it was never kept', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const expected = await reprise.remember(pane, 'walrus')
  standIn.set('amnesia')
  await reprise.reboot()
  await reprise.untilRestore(pane, 'mismatch')
  await reprise.remember(pane, 'heron')
  const other = standIn.ledger('announced').at(-1)?.detail
  standIn.clear('amnesia')
  await reprise.reboot()
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId: expected })
  expect(await reprise.call('pane.history', { pane })).toMatchObject([
    { sessionId: expected },
    { sessionId: other, reason: 'mismatch' },
  ])
})

test('Start fresh has no more privilege than was last chosen', async ({ reprise }) => {
  useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude', '--dangerously-skip-permissions'])
  await reprise.untilReady(pane)
  // The stand-in puts the line into its hook's payload as it is.
  await reprise.enter(pane, 'remember walrus","permission_mode":"default')
  await reprise.untilText(pane, 'noted walrus')
  await reprise.call('pane.sleep', { pane })
  await reprise.call('pane.startFresh', { pane })
  expect(await reprise.untilStatus(pane, 'idle')).toMatchObject({ permissionBypass: null })
  await reprise.remember(pane, 'heron')
  await reprise.reboot()
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ permissionBypass: null })
})

test('a resumed pane says that an agent without hooks, run since, was lost', async ({
  reprise,
}) => {
  const { program } = useStandIn(reprise)
  const pane = await openShell(reprise, 'bash', '')
  const sessionId = await typeAgent(reprise, pane, 'claude')
  const owner = join(reprise.machine.home, 'stand-in', `${sessionId}.owner`)
  process.kill(Number.parseInt(readFileSync(owner, 'utf8'), 10), 'SIGKILL')
  await reprise.untilStatus(pane, 'asleep')
  await reprise.enter(pane, program)
  await reprise.until(pane, { unprotected: expect.stringContaining('without') })
  await reprise.reboot()
  const { restore } = await reprise.untilRestore(pane, 'confirmed')
  expect(restore.warnings).toEqual([expect.stringContaining('which Reprise could not follow')])
})
