// The verbs that a script drives an agent with, against real Claude Code.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DRIVERS } from '../support/agent-driver'
import { ANSWERABLE } from '../support/asking'
import { readEvents } from '../support/event-reader'
import type { MockModel } from '../support/mock-model'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import type { Reprise } from '../support/reprise'

const { shell, triesAfterRefusal = 1 } = DRIVERS.claude
const failure = (cause: string) => ({ status: 1, stderr: expect.stringContaining(cause) })

async function promptsAndQueues(reprise: Reprise, model: MockModel, host: string) {
  const log = join(reprise.machine.home, 'events.log')
  writeFileSync(log, '')
  reprise.writeSettings({ onEvent: ['sh', '-c', 'cat >>"$0"', log] })
  const prompt = (...words: string[]) =>
    reprise.cli('pane', 'prompt', 'api', '--host', host, ...words)
  expect(await prompt('remember fig', '--wait')).toEqual({
    status: 0,
    stdout: 'noted fig\n',
    stderr: '',
  })
  const events = await readEvents(reprise)

  const file = join(reprise.machine.project, 'prompt.txt')
  writeFileSync(file, Buffer.from('\uFEFFcafé\r\nrecall one\r\n', 'utf16le'))
  // The same id sends nothing more.
  for (const _time of ['first', 'again']) {
    const { stdout } = await prompt('--file', file, '--wait', '--id', 'second', '--json')
    expect(JSON.parse(stdout)).toEqual({ turn: 2, outcome: 'finished', text: 'recalled one' })
  }
  expect(model.conversationFor('café\nrecall one')).toContain('noted fig')

  const later = (await prompt('recall wrong', '--at', '2h')).stdout.trim()
  for (let tries = triesAfterRefusal; tries > 0; tries--) model.fail('recall doomed')
  const failed = await prompt('recall doomed', '--wait', '--json')
  expect([failed.status, JSON.parse(failed.stdout), JSON.parse(failed.stderr).error.code]).toEqual([
    1,
    { turn: 3, outcome: 'failed', text: null },
    'failed',
  ])
  expect(await reprise.cli('pane', 'wait', 'api', '--status', 'idle')).toMatchObject(
    failure('last turn failed'),
  )
  const held = await reprise.cliWith({ input: 'recall held\n' }, 'pane', 'prompt', 'api', '-')
  expect(held).toMatchObject({ status: 0, stderr: expect.stringContaining('last turn failed') })
  const heldId = held.stdout.trim()
  await reprise.json(
    'pane',
    'queue',
    'api',
    '--edit',
    later,
    '--text',
    'recall right',
    '--at',
    'now',
  )
  expect(await reprise.json('pane', 'queue', 'api', '--move', heldId, '--to', '1')).toMatchObject([
    { id: heldId, text: 'recall held', notBefore: null },
    { id: later, text: 'recall right', notBefore: null },
  ])
  await reprise.json('pane', 'queue', 'api', '--resume')
  expect(await reprise.json('pane', 'wait', 'api', '--status', 'idle')).toMatchObject({
    queue: null,
    lastTurn: { turn: 5 },
  })
  expect(model.conversationFor('recall right')).toContain('recalled held')

  const turns = ['finished', 'finished', 'failed', 'finished', 'finished'].map(
    (outcome, index) => ({ host, name: 'api', turn: index + 1, outcome }),
  )
  await expect.poll(() => events.of('turn')).toMatchObject(turns.slice(1))
  expect(events.of('held')).toContainEqual(expect.objectContaining({ reason: 'paused' }))
  const logged = () =>
    readFileSync(log, 'utf8')
      .match(/^\{"type":"turn".*\n/gm)
      ?.map((line) => JSON.parse(line))
  await expect.poll(logged).toMatchObject(turns)
  expect(await events.closePipe()).toEqual({ status: 0, stderr: '' })
}

async function questions(reprise: Reprise, model: MockModel, host: string) {
  const events = await readEvents(reprise)
  model.callTool('recall ask', shell.tool, shell.input('touch asked.txt'))
  const words = ['pane', 'prompt', 'api', 'recall ask', '--wait', '--host', host]
  const asked = await reprise.cli(...words, '--json')
  const { question, promptId, ...rest } = JSON.parse(asked.stdout)
  expect([asked.status, rest]).toEqual([1, { turn: 1, outcome: 'waiting', text: null }])
  expect(question.command).toBe('touch asked.txt')
  expect(await reprise.json('inbox')).toMatchObject([
    { kind: 'question', pane: { host, question } },
  ])
  for (const shown of [['pane', 'list'], ['pane', 'get', 'api'], ['inbox']])
    expect((await reprise.cli(...shown)).stdout).toContain(question.id)
  expect((await reprise.cli('pane', 'send', 'api', '')).stderr).toContain('an open question')

  const answer = ['pane', 'answer', 'api', 'allow', '--question', question.id]
  await reprise.json(...answer)
  expect(await reprise.cli(...words, '--id', promptId)).toMatchObject({
    status: 0,
    stdout: 'recalled ask\n',
  })
  expect(await reprise.cli(...answer)).toMatchObject(failure('has gone'))
  await expect
    .poll(() => events.of('question', 'turn'))
    .toMatchObject([{ question: { id: question.id } }, { turn: 1 }])
}

for (const [title, script, isQuick] of [
  [
    'a script gets answers and events, and mends a queue that a failed turn paused',
    promptsAndQueues,
    true,
  ],
  ['a wait ends at a question, and goes on once a script has answered it', questions, false],
] as const) {
  test(`${title}${isQuick ? '' : ' @long'}`, async ({ reprise, machine }) => {
    await reprise.start()
    await reprise.open(ANSWERABLE.claude, { name: 'api' })
    await script(reprise, machine.model, 'local')
  })

  test(`${title}, over SSH @long`, async ({ reprise, remote }) => {
    await reprise.start()
    await new RemoteDriver(reprise, remote).add()
    await reprise.open(ANSWERABLE.claude, { name: 'api', host: 'box', cwd: remote.machine.project })
    await script(reprise, remote.machine.model, 'box')
  })
}

test('a wait and the events outlast a dropped link, and skip no turn that ended behind it @long', async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  const { model } = remote.machine
  await reprise.start()
  await box.add()
  const id = await box.open(['claude'])
  await reprise.json('pane', 'prompt', id, 'remember old', '--wait')
  const events = await readEvents(reprise)
  const answer = model.hold('recall far')
  const waiting = reprise.cli('pane', 'prompt', id, 'recall far', '--wait')
  await answer.requested
  for (const text of ['recall two', 'recall three']) await reprise.json('pane', 'prompt', id, text)
  const impatient = reprise.cli(
    'pane',
    'prompt',
    id,
    'recall four',
    '--wait',
    '--timeout',
    '15',
    '--json',
  )
  await expect.poll(async () => (await reprise.pane(id)).queue?.prompts.length).toBe(3)

  await remote.link.cut()
  await reprise.until(id, { offline: true })
  expect(await reprise.cli('pane', 'prompt', id, 'recall never')).toMatchObject(
    failure('Nothing was queued'),
  )
  expect(await impatient).toMatchObject(failure('this command with --id'))
  answer.release()
  expect((await box.there(`pane wait ${id} --status idle`)).lastTurn.turn).toBe(5)
  await remote.link.restore()
  expect(await waiting).toMatchObject({ status: 0, stdout: 'recalled far\n' })
  await expect.poll(() => events.of('turn').map(({ turn }) => turn)).toEqual([2, 3, 4, 5])
  expect(events.of('link', 'restore').filter(({ host }) => host === 'box')).toMatchObject([
    { state: 'down' },
    { state: 'up' },
  ])
})
