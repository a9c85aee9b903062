// Checkpoints, and going back to one.
import { existsSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CORE_AGENTS, DRIVERS, longUnlessClaude } from '../support/agent-driver'
import { textOf, writeScript } from '../support/files'
import type { Machine } from '../support/machine'
import { perform } from '../support/perform'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { git, openUnasking, takeTurn, UNASKING, willRun } from '../support/repositories'
import type { Reprise } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

const TURNS = [
  ['walrus', 'echo one >notes.txt'],
  ['heron', 'git add . && git commit -qm Notes && echo two >>notes.txt && echo new >second.txt'],
  ['otter', 'echo three >>notes.txt && mv second.txt third.txt'],
]

async function takeTurns(
  reprise: Reprise,
  machine: Machine,
  agent: string,
  pane: string,
  turns = TURNS,
) {
  for (const [word, command] of turns) {
    willRun(machine, agent, `remember ${word}`, command)
    await takeTurn(reprise, pane, `remember ${word}`)
    await reprise.call('pane.timeline', { pane })
  }
}

async function rewindsToTheSecondTurn(
  reprise: Reprise,
  machine: Machine,
  agent: string,
  pane: string,
) {
  await takeTurns(reprise, machine, agent, pane)
  expect(await reprise.json('pane', 'timeline', pane)).toMatchObject([
    { turn: 1, checkpoint: { files: 1, added: 1 } },
    { turn: 2, checkpoint: { files: 2, added: 2 } },
    { turn: 3, checkpoint: { files: 2, added: 1 } },
  ])
  const before = git(machine, machine.project, 'status', '--porcelain')
  const { id, cwd, sessionId, rewound } = await reprise.json('pane', 'rewind', pane, '2')
  expect(rewound).toEqual({ branch: 'main-turn-2', hasConversation: true, warnings: [] })
  expect(sessionId).not.toBe((await reprise.pane(pane)).sessionId)
  expect(textOf(join(cwd, 'notes.txt'))).toBe('one\ntwo\n')
  expect(git(machine, cwd, 'status', '--porcelain')).toBe(' M notes.txt\n?? second.txt\n')

  await takeTurns(reprise, machine, agent, id, [['lynx', 'echo here >where.txt']])
  const received = machine.model.conversationFor('remember lynx')
  expect(received).toMatch(/noted walrus.*noted heron.*now goes on in.*remember lynx/s)
  expect(received).not.toMatch(/otter|third\.txt/)
  expect(existsSync(join(cwd, 'where.txt'))).toBe(true)
  expect(git(machine, machine.project, 'status', '--porcelain')).toBe(before)
  return id
}

for (const agent of CORE_AGENTS) {
  test(`${agent}: a rewind has the files and the turns up to that one, and no later${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const pane = await openUnasking(reprise, agent)
    const copy = await rewindsToTheSecondTurn(reprise, machine, agent, pane)
    await reprise.reboot()
    expect(await reprise.recall(copy)).toMatch(/walrus.*heron.*lynx/s)
    expect(await reprise.recall(pane)).toMatch(/walrus.*heron.*otter/s)
    for (const id of [copy, pane]) await reprise.untilRestore(id, 'confirmed')
  })
}

test('a rewind to the turn before a compaction has the messages, not their summary @long', async ({
  machine,
  reprise,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  await takeTurns(reprise, machine, 'claude', pane, TURNS.slice(0, 2))
  const summary = machine.model.answerAll('A poor summary')
  await perform(reprise, pane, DRIVERS.claude.compact)
  summary.stop()
  await takeTurn(reprise, pane, 'remember otter')
  const recalledAt = async (turn: string) =>
    reprise.recall((await reprise.json('pane', 'rewind', pane, turn)).id)
  const before = await recalledAt('2')
  expect(before).toMatch(/noted walrus.*noted heron/s)
  expect(before).not.toContain('A poor summary')
  expect(await recalledAt('3')).toMatch(/A poor summary.*noted otter/s)
})

test('a rewind works on a remote @long', async ({ remote, reprise }) => {
  await reprise.start()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  await rewindsToTheSecondTurn(
    reprise,
    remote.machine,
    'claude',
    await box.open(UNASKING.claude.command.split(' ')),
  )
})

test('another agent gets the files alone, and that is said @long', async ({ machine, reprise }) => {
  const pane = await openUnasking(reprise, 'pi')
  await takeTurns(reprise, machine, 'pi', pane, TURNS.slice(0, 2))
  const { status, stdout, stderr } = await reprise.cli('--json', 'pane', 'rewind', pane, '1')
  const { id, cwd, rewound } = JSON.parse(stdout)
  expect([status, rewound.hasConversation, textOf(join(cwd, 'notes.txt'))]).toEqual([
    0,
    false,
    'one\n',
  ])
  expect(stderr).toContain('Only the files went back')
  await takeTurn(reprise, id, 'recall all')
  expect(machine.model.conversationFor('recall all')).not.toContain('walrus')
})

test("the user's own edit between two turns is no part of either, and checkpoints can be turned off @long", async ({
  machine,
  reprise,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  await takeTurn(reprise, pane, 'remember walrus')
  await reprise.call('pane.timeline', { pane })
  writeFileSync(join(machine.project, 'mine.txt'), 'text')
  await takeTurn(reprise, pane, 'remember heron')
  await reprise.call('pane.timeline', { pane })
  reprise.writeSettings({ checkpoints: false })
  await takeTurn(reprise, pane, 'remember otter')
  const off = { checkpoint: null, problem: expect.stringContaining('turned off') }
  expect(await reprise.call('pane.timeline', { pane })).toMatchObject([
    {},
    { checkpoint: { files: 0 } },
    off,
  ])
  expect(await reprise.cli('pane', 'rewind', pane, '3')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('turned off'),
  })
  expect((await reprise.cli('pane', 'rewind', pane, '9')).stderr).toContain('no turn 9')
})

test("a checkpoint's git is not started from the host's own thread, and its helper is replaced if it dies", async ({
  machine,
  reprise,
}) => {
  const parents = join(machine.root, 'parents')
  const died = join(machine.root, 'died')
  const wrapper = `echo $PPID >>'${parents}'
    case "$*" in *fast-import*) commands=$(cat) ;; *) exec /usr/bin/git "$@" ;; esac
    case $commands in *'after turn 3'*) mkdir '${died}' && kill -9 $PPID && exit ;; esac
    printf '%s\\n' "$commands" | /usr/bin/git "$@"`
  writeScript(join(dirname(useStandIn(reprise).program), 'git'), wrapper)
  const host = await reprise.start()
  const pane = await reprise.open(['claude'])
  await reprise.remember(pane, 'walrus')
  await reprise.untilStatus(pane, 'idle')
  await reprise.call('pane.turns', { pane })
  const helper = Number.parseInt(textOf(parents), 10)
  expect(new Set(textOf(parents).trim().split('\n'))).toEqual(new Set([String(helper)]))
  expect(helper).not.toBe(host)

  process.kill(helper, 'SIGKILL')
  await expect.poll(() => existsSync(`/proc/${helper}`)).toBe(false)
  await reprise.remember(pane, 'heron')
  await expect
    .poll(() => reprise.call('pane.timeline', { pane }))
    .toMatchObject([{ checkpoint: { files: 0 } }, { checkpoint: { files: 0 } }])

  await reprise.remember(pane, 'otter')
  await expect
    .poll(async () => (await reprise.call('pane.timeline', { pane }))[2])
    .toMatchObject({ checkpoint: { files: 0 } })
  expect(existsSync(died)).toBe(true)
})

test('a turn after a lost checkpoint is compared with the latest that is left, and says so', async ({
  machine,
  reprise,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  const turns = ['walrus', 'heron', 'otter'].map((word) => [word, `echo ${word} >${word}.txt`])
  await takeTurns(reprise, machine, 'claude', pane, turns)
  const lose = (...names: string[]) => {
    for (const name of names)
      git(machine, machine.project, 'update-ref', '-d', `refs/reprise/checkpoints/${pane}/${name}`)
  }

  lose('2-before', '2', '3-before')
  const caveat = 'Compared with the end of turn 1, so all edits since then count too.'
  expect(await reprise.json('pane', 'timeline', pane)).toMatchObject([
    { checkpoint: { files: 1 } },
    { checkpoint: null },
    { checkpoint: { files: 2 }, caveat },
  ])
  const { stdout } = await reprise.cli('pane', 'timeline', pane)
  expect(stdout).toContain('Turn 2: No checkpoint. It was never taken')
  expect(stdout).toContain(`Turn 3: ${caveat}`)

  lose('1-before', '1')
  expect((await reprise.cli('pane', 'timeline', pane)).stdout).toMatch(
    /Turns 1, 2: No checkpoint.*\nTurn 3: Compared with the last commit/,
  )
})

test.describe(() => {
  test.use({ canLosePower: true })
  test("a checkpoint outlasts a power cut, with the agent's own commit under it @privileged @long", async ({
    machine,
    reprise,
  }) => {
    const pane = await openUnasking(reprise, 'claude')
    await takeTurns(reprise, machine, 'claude', pane, TURNS.slice(0, 2))
    const [, { checkpoint }] = await reprise.call('pane.timeline', { pane })
    await reprise.cutPower()
    const show = (name: string) =>
      git(machine, machine.project, 'show', `refs/reprise/checkpoints/${pane}/2${name}`)
    expect([show(':notes.txt'), show(':second.txt'), show('^:notes.txt')]).toEqual([
      'one\ntwo\n',
      'new\n',
      'one\n',
    ])
    expect(show('')).toContain(checkpoint?.to)
  })
})
