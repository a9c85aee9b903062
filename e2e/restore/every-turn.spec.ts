// "Restored" means every turn: a store that has lost some is mended, or the pane names them.
// The conformance suite has the power cut, the cut tail and the rewind for every agent.
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { filesHolding, textOf } from '../support/files'
import { CTRL_U, ESC, UP } from '../support/keys'
import { expect, type Reprise, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'
import { claudeTranscript, loseTurnsFrom } from '../support/transcripts'

async function claudeWith(reprise: Reprise, ...words: string[]) {
  await reprise.start()
  const id = await reprise.open(['claude'])
  for (const word of words) await reprise.remember(id, word)
  await reprise.call('pane.turns', { pane: id })
  return { id, file: claudeTranscript(reprise, (await reprise.pane(id)).sessionId) }
}

const turnsOf = async (reprise: Reprise, id: string) =>
  (await reprise.json('pane', 'turns', id)).map(({ turn, prompt, outcome }) => [
    turn,
    prompt,
    outcome,
  ])

test('a zero-filled tail is mended from the copy, and the damaged file is set aside', async ({
  reprise,
}) => {
  const { id, file } = await claudeWith(reprise, 'walrus', 'heron')
  await reprise.powerOff()
  const damaged = readFileSync(file)
  writeFileSync(file, damaged.fill(0, damaged.indexOf('remember heron')))

  const { panes } = await reprise.json('check')
  expect(panes).toMatchObject([
    { ready: true, warnings: [expect.stringContaining('would be mended')] },
  ])
  const [{ id: session }] = await reprise.json('sessions', 'list')
  expect((await reprise.cli('sessions', 'show', session)).stderr).toContain('has lost part')
  await reprise.start()
  const { restore } = await reprise.untilRestore(id, 'confirmed')
  expect(restore).toMatchObject({ missing: [], actions: ['dismiss'] })
  const aside = /set aside in (.*)$/.exec(restore.warnings[0])[1]
  expect(filesHolding(aside, 'noted walrus').map((one) => readFileSync(one))).toEqual([damaged])
  expect(await reprise.recall(id)).toContain('noted heron')
  expect(await turnsOf(reprise, id)).toEqual([
    [1, 'remember walrus', 'finished'],
    [2, 'remember heron', 'finished'],
    [3, 'recall turn1x', 'finished'],
  ])
})

test('with no copy the pane is partial, through reboots, until its turns are sent again', async ({
  reprise,
}) => {
  const { id, file } = await claudeWith(reprise, 'walrus', 'heron', 'otter')
  await reprise.powerOff()
  loseTurnsFrom(file, 'remember heron')
  rmSync(reprise.paths.kept, { recursive: true })

  const check = await reprise.cli('check')
  expect(check).toMatchObject({ status: 1, stdout: expect.stringContaining('“remember heron”') })
  expect(check.stdout).toContain('Not safe to reboot')
  await reprise.start()
  const { restore } = await reprise.untilRestore(id, 'partial')
  expect(restore.message).toContain('turn 2 (“remember heron”) and turn 3 (“remember otter”)')
  await reprise.untilReady(id)
  expect((await reprise.cli('pane', 'resend', id, '1')).stderr).toContain('Turn 1 is not missing')
  expect((await reprise.cli('pane', 'fork', id)).stderr).toContain('lacks turn 2')
  await reprise.enter(id, '/model')
  await reprise.untilText(id, 'Select model')
  await reprise.call('pane.resend', { pane: id })
  await reprise.until(id, { queue: { hold: { reason: 'dialog' } } })
  // Paused, it cannot go between the closing of the menu and the draft.
  await reprise.call('queue.pause', { pane: id, isPaused: true })
  await reprise.type(id, ESC)
  await expect.poll(() => reprise.read(id)).not.toContain('Select model')
  await reprise.type(id, UP)
  await reprise.untilText(id, '─ History')
  await reprise.call('queue.pause', { pane: id, isPaused: false })
  await reprise.until(id, { queue: { hold: { reason: 'draft' } } })
  await reprise.type(id, CTRL_U)
  await reprise.until(id, { queue: null, status: 'idle' })
  await reprise.call('pane.turns', { pane: id })

  await reprise.reboot()
  const again = await reprise.untilRestore(id, 'partial')
  expect(again.restore.missing).toMatchObject([{ turn: 3, prompt: 'remember otter' }])
  await reprise.untilReady(id)
  expect((await reprise.json('pane', 'resend', id, '3')).restore.state).toBe('live')
  await reprise.untilStatus(id, 'idle')
  await reprise.call('pane.turns', { pane: id })

  await reprise.reboot()
  await reprise.untilRestore(id, 'confirmed')
  expect(await reprise.recall(id)).toMatch(/noted walrus.*noted heron.*noted otter/s)
})

test('ask says which turns the agent lacked', async ({ reprise }) => {
  const { id, file } = await claudeWith(reprise, 'walrus', 'heron')
  const { sessionId } = await reprise.json('pane', 'sleep', id)
  await reprise.powerOff()
  loseTurnsFrom(file, 'remember heron')
  rmSync(reprise.paths.kept, { recursive: true })
  expect(await reprise.cli('ask', '--resume', sessionId, 'recall one')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('without turn 2 (“remember heron”)'),
  })
})

test('a store that is cut under a running agent never replaces the copy, and both lines are kept', async ({
  reprise,
}) => {
  const { id, file } = await claudeWith(reprise, 'walrus', 'heron')
  loseTurnsFrom(file, 'remember heron')
  await reprise.remember(id, 'otter')
  await expect
    .poll(async () => (await reprise.state()).notices.map(({ message }) => message).join())
    .toContain('has diverged')
  expect(await reprise.readiness(id)).toMatchObject({ ready: false, reason: 'partial' })

  await reprise.reboot()
  const { restore } = await reprise.untilRestore(id, 'partial')
  expect(restore.missing).toMatchObject([{ turn: 2, prompt: 'remember heron' }])
  const aside = /the copy is kept in (.*)$/.exec(restore.warnings[0])[1]
  expect(filesHolding(aside, 'noted heron')).toHaveLength(1)
  await expect.poll(() => filesHolding(reprise.paths.kept, 'noted otter')).toHaveLength(1)
})

test.describe('with a stand-in', () => {
  async function standInWith(reprise: Reprise, ...prompts: string[]) {
    useStandIn(reprise)
    await reprise.start()
    const id = await reprise.open(['claude'])
    for (const [index, prompt] of prompts.entries()) {
      await reprise.prompt(id, prompt)
      await expect.poll(() => reprise.call('pane.turns', { pane: id })).toHaveLength(index + 1)
    }
    return { id, file: claudeTranscript(reprise, (await reprise.pane(id)).sessionId) }
  }

  test('a copy whose label is empty still mends, and a cut copy spoils no store', async ({
    reprise,
  }) => {
    const { id, file } = await standInWith(reprise, 'remember walrus', 'remember heron')
    await reprise.powerOff()
    const whole = readFileSync(file, 'utf8')
    const place = join(reprise.paths.kept, readdirSync(reprise.paths.kept)[0])
    writeFileSync(join(place, 'copy.json'), '')
    loseTurnsFrom(file, 'remember heron')
    await reprise.start()
    await reprise.untilRestore(id, 'confirmed')
    expect(readFileSync(file, 'utf8')).toBe(whole)
    // A resume brings the copy forward, which must not be under way at the cut.
    await reprise.call('pane.turns', { pane: id })

    await reprise.powerOff()
    const [copy] = filesHolding(join(place, 'store'), 'heron')
    truncateSync(copy, statSync(copy).size - 20)
    await reprise.start()
    expect((await reprise.untilRestore(id, 'confirmed')).restore.warnings).toEqual([])
    await expect.poll(() => textOf(copy)).toBe(whole)
  })

  test('a secret in a prompt stays out of the ledger, so that prompt is not sent again', async ({
    reprise,
  }) => {
    const key = 'sk-made-up-0123456789abcdefghij'
    const { id, file } = await standInWith(reprise, 'remember walrus', `use ${key}`)
    await reprise.powerOff()
    loseTurnsFrom(file, key)
    rmSync(reprise.paths.kept, { recursive: true })
    await reprise.start()
    const { restore } = await reprise.untilRestore(id, 'partial')
    expect(restore.missing).toMatchObject([{ prompt: 'use <secret>', canResend: false }])
    expect((await reprise.cli('pane', 'resend', id)).stderr).toContain('seemed to hold a secret')
    expect(filesHolding(reprise.paths.home, key).filter((one) => /\.db/.test(one))).toEqual([])
    expect((await reprise.json('pane', 'dismiss', id)).restore.state).toBe('live')
    expect(await reprise.readiness(id)).toMatchObject({ ready: true, warnings: [] })
    expect((await reprise.json('pane', 'turns', id))[1].missing).toBe(true)
  })

  test('a conversation that was never saved can be begun anew with its prompt', async ({
    reprise,
  }) => {
    useStandIn(reprise)
    // With no folder for it, the transcript is never written.
    rmSync(join(reprise.machine.home, '.claude/projects/stand-in'), { recursive: true })
    await reprise.start()
    const id = await reprise.open(['claude'])
    await reprise.prompt(id, 'remember walrus')
    await reprise.untilText(id, 'noted walrus')

    await reprise.reboot()
    const blocked = await reprise.untilRestore(id, 'blocked', 'session-missing')
    expect(blocked.restore.message).toContain('may never have been saved')
    const { restore } = await reprise.json('pane', 'start-fresh', id)
    expect(restore).toMatchObject({ actions: ['resend', 'dismiss'], missing: [{ turn: 1 }] })
    await reprise.json('pane', 'resend', id)
    await expect.poll(() => turnsOf(reprise, id)).toContainEqual([2, 'remember walrus', 'finished'])
  })

  test('a resume from History is checked against the closed pane, and stays honest through sleep and /clear', async ({
    reprise,
  }) => {
    const first = await standInWith(reprise, 'remember walrus', 'remember heron')
    const { sessionId } = await reprise.pane(first.id)
    await reprise.json('pane', 'close', first.id)
    await reprise.powerOff()
    loseTurnsFrom(first.file, 'remember heron')
    rmSync(reprise.paths.kept, { recursive: true })
    await reprise.start()
    const { id } = await reprise.json(
      'sessions',
      'resume',
      sessionId,
      '--cwd',
      reprise.machine.project,
    )
    await reprise.untilRestore(id, 'partial')
    expect(await reprise.json('pane', 'turns', id)).toMatchObject([
      { turn: 2, prompt: 'remember heron', missing: true },
    ])

    expect((await reprise.json('pane', 'sleep', id)).restore.message).toContain(
      'still lacks turn 2',
    )
    expect((await reprise.cli('pane', 'resend', id)).stderr).toContain('Resume it first')
    await reprise.reboot()
    await reprise.json('pane', 'retry', id)
    await reprise.untilRestore(id, 'partial')
    await reprise.prompt(id, '/clear')
    expect((await reprise.untilRestore(id, 'live')).restore).toMatchObject({
      missing: [],
      message: null,
    })
    expect((await reprise.json('report')).panes).toMatchObject([{ restore: { state: 'partial' } }])
  })

  test('a closed pane keeps its ledger, and is mended when it is reopened', async ({ reprise }) => {
    const { id, file } = await standInWith(reprise, 'remember walrus', 'remember heron')
    await reprise.json('pane', 'close', id)
    await reprise.reboot()
    loseTurnsFrom(file, 'remember heron')
    await reprise.json('pane', 'reopen')
    expect((await reprise.untilRestore(id, 'confirmed')).restore.warnings.join()).toContain(
      'mended',
    )
    expect(await turnsOf(reprise, id)).toHaveLength(2)
  })
})

test('a turn that Esc stops before any answer is interrupted, though the next prompt follows at once', async ({
  machine,
  reprise,
}) => {
  const { id } = await claudeWith(reprise, 'walrus')
  const held = machine.model.hold('think slowly')
  await reprise.prompt(id, 'think slowly')
  await held.requested
  await reprise.call('pane.send', { pane: id, text: ESC })
  await reprise.until(id, { status: 'idle' })
  // Esc puts the prompt back into the input, and only then can it be cleared.
  await expect
    .poll(() => reprise.call('pane.read', { pane: id, lines: 36 }), { intervals: [100] })
    .not.toContain('esc to interrupt')
  await reprise.call('pane.send', { pane: id, text: CTRL_U })
  await reprise.remember(id, 'heron')
  expect(await turnsOf(reprise, id)).toEqual([
    [1, 'remember walrus', 'finished'],
    [2, 'think slowly', 'interrupted'],
    [3, 'remember heron', 'finished'],
  ])
})

test('sleep warns of the turn or the question that it cuts off', async ({ machine, reprise }) => {
  await reprise.start()
  const id = await reprise.open(['claude', '--permission-mode', 'manual'])
  await reprise.remember(id, 'walrus')
  const sleepAndWake = async () => {
    const { stderr } = await reprise.cli('pane', 'sleep', id)
    await reprise.until(id, { status: 'asleep' })
    await reprise.call('pane.retry', { pane: id })
    await reprise.until(id, { status: 'idle' })
    return stderr
  }
  expect(await sleepAndWake()).toBe('')
  const held = machine.model.hold('think slowly')
  await reprise.prompt(id, 'think slowly')
  await held.requested
  expect(await sleepAndWake()).toContain('cut off a turn under way')
  machine.model.callTool('act rashly', 'Bash', { command: 'rm -rf made && touch made' })
  await reprise.prompt(id, 'act rashly')
  await reprise.until(id, { status: 'waiting' })
  expect(await sleepAndWake()).toContain('cut off an open question')
})
