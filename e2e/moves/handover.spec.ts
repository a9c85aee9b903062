// Another agent takes up a pane's work.
import { textOf } from '../support/files'
import { addHost, expectWorkIn, leaveWorkUnfinished, turnOn } from '../support/moves'
import { expect, test } from '../support/remote'
import { git, openUnasking } from '../support/repositories'

const FILE = /conversation is in (.*\.md) \./

test('the new agent gets a brief and the whole conversation, and History links the two', async ({
  reprise,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  await reprise.json('hooks', 'install', 'codex')
  for (const word of ['walrus', 'heron']) await turnOn(reprise, machine, pane, word)
  const old = await reprise.pane(pane)
  const { id, handedFrom } = await reprise.json('pane', 'handover', pane, '--agent', 'codex')
  expect(handedFrom).toMatchObject({ agent: 'claude', id: old.sessionId })
  await reprise.until(id, { turnsEnded: 1 })
  const received = machine.model.conversationFor('You are taking over')
  expect(received).toMatch(/Carry on with: remember walrus.*remember heron.*noted heron/s)
  expect(textOf(received.match(FILE)?.[1] ?? '')).toMatch(
    /remember walrus.*noted walrus.*noted heron/s,
  )
  expect(git(machine, machine.project, 'status', '--porcelain')).toBe('')
  await expect
    .poll(() => reprise.json('sessions', 'list', '--agent', 'codex'))
    .toMatchObject([{ handedFrom }])
  expect(await reprise.pane(pane)).toMatchObject({ sessionId: old.sessionId, status: 'idle' })
})

test('after a limit the brief has the last answer, and the old pane does not go on beside the new one @long', async ({
  reprise,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  await turnOn(reprise, machine, pane, 'walrus')
  const notBefore = Date.now() + 3_600_000
  const limit = machine.model.limit({ kind: 'plan', resetsAt: notBefore })
  await reprise.json('pane', 'prompt', pane, 'remember heron')
  await reprise.until(pane, { lastTurn: { outcome: 'failed' } })
  limit.lift()
  const brief = await reprise.json('pane', 'handover', pane, '--show-brief')
  expect(brief).toMatch(/Its last message:\nnoted walrus.*did not finish/s)
  await reprise.call('pane.prompt', { pane, promptId: 'later', text: 'go on', notBefore })
  const handOver = (text: string) =>
    reprise.cli('pane', 'handover', pane, '--agent', 'claude', '--brief', text)
  expect((await handOver(' ')).stderr).toContain('The brief is empty')
  expect((await handOver(brief)).stderr).toContain('queue is paused')
  expect((await reprise.pane(pane)).queue).toMatchObject({ isPaused: true })
  await expect
    .poll(async () => (await reprise.json('sessions', 'list'))[0].title)
    .toMatch(/^Carry on with: remember walrus/)
})

test("on another host it gets the files too, with the user's own brief @long", async ({
  reprise,
  remote,
  machine,
}) => {
  const pane = await openUnasking(reprise, 'claude')
  await addHost(reprise, remote, ['codex'])
  leaveWorkUnfinished(machine)
  await turnOn(reprise, machine, pane, 'walrus')
  const { id, cwd, host } = await reprise.json(
    'pane',
    'handover',
    pane,
    '--agent',
    'codex',
    '--to',
    'box',
    '--brief',
    'Finish the readme',
  )
  expect(host).toBe('box')
  expectWorkIn(remote.machine, cwd)
  await reprise.until(id, { turnsEnded: 1 })
  const received = remote.machine.model.conversationFor('Finish the readme')
  expect(textOf(received.match(FILE)?.[1] ?? '')).toContain('noted walrus')
})
