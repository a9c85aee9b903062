// Real agents' questions, and answers to them from outside their panes.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { longUnlessClaude } from '../support/agent-driver'
import { ANSWERABLE, Asker } from '../support/asking'
import { transcriptOf } from '../support/past-sessions'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'

const GONE = 'That question has gone'
const DOWN = '\x1b[B'

async function allowsAndDenies(asker: Asker, reprise) {
  const { pane } = asker
  const command = 'touch ran.txt; until test -e go.txt; do sleep 0.1; done; rm go.txt'
  const first = await asker.askToRun(command)
  expect(first).toMatchObject({ command: expect.stringContaining(command), canAnswer: true })
  expect((await reprise.pane(pane)).attention).toMatchObject({ message: first.summary })

  const both = await Promise.allSettled([asker.answer(first, 'allow'), asker.answer(first, 'deny')])
  expect(both).toMatchObject([
    { status: 'fulfilled' },
    { reason: { message: expect.stringContaining(GONE) } },
  ])
  await expect.poll(() => asker.has('ran.txt')).toBe(true)
  expect(await reprise.pane(pane)).toMatchObject({ status: 'working', question: null })
  asker.write('go.txt')
  await reprise.untilStatus(pane, 'idle')

  asker.remove('ran.txt')
  const second = await asker.askToRun(command)
  expect(second).toEqual({ ...first, id: expect.not.stringContaining(first.id) })
  await expect(asker.answer(first, 'allow')).rejects.toThrow(GONE)
  await asker.answer(second, 'deny')
  await reprise.until(pane, { status: 'idle', question: null })
  expect(asker.has('ran.txt')).toBe(false)
}

for (const name of Object.keys(ANSWERABLE)) {
  test(`${name} runs what is allowed and not what is denied, and a stale id is refused${longUnlessClaude(name)}`, async ({
    reprise,
  }) => {
    await reprise.start()
    await allowsAndDenies(await Asker.open(reprise, name), reprise)
  })

  test(`${name} is answered about a command that does not fit on its screen @long`, async ({
    reprise,
  }) => {
    await reprise.start()
    const asker = await Asker.open(reprise, name)
    const words = Array.from({ length: 800 }, (_, at) => `word${at}`)
    await asker.answer(await asker.askToRun(`echo ${words.join(' \\\n')} > tall.txt`), 'allow')
    await expect.poll(() => asker.has('tall.txt')).toBe(true)
    await asker.answer(
      await asker.askToRun(`echo ${words.slice(0, 200).join(' ')} > wide.txt`),
      'deny',
    )
    await reprise.untilStatus(asker.pane, 'idle')
    expect(asker.has('wide.txt')).toBe(false)
  })

  test(`${name} is answered over SSH @long`, async ({ reprise, remote }) => {
    await reprise.start()
    await new RemoteDriver(reprise, remote).add()
    await allowsAndDenies(await Asker.open(reprise, name, remote.machine, 'box'), reprise)
  })

  test(`${name} is allowed only once though the selection has moved, and not after the user has answered @long`, async ({
    reprise,
  }) => {
    await reprise.start()
    const asker = await Asker.open(reprise, name)
    const { pane } = asker
    const long = `echo ${'many words '.repeat(15)}>> log.txt`
    const first = await asker.askToRun(long)
    await reprise.untilText(pane, /[❯›▸] 1\. /)
    await expect(async () => {
      await reprise.type(pane, DOWN)
      await expect.poll(() => reprise.read(pane), { timeout: 3000 }).toMatch(/[❯›▸] [23]\. /)
    }).toPass()
    await asker.answer(first, 'allow')
    await reprise.untilStatus(pane, 'idle')
    expect(asker.has('log.txt')).toBe(true)

    // Had "always" been chosen, this would not be asked.
    const second = await asker.askToRun(long)
    await reprise.untilText(pane, /[❯›▸] 1\. /)
    await reprise.type(pane, name === 'hermes --cli' ? '4' : '\x1b')
    await expect(asker.answer(second, 'allow')).rejects.toThrow(/has gone|may have answered/)
    expect(readFileSync(join(reprise.machine.project, 'log.txt'), 'utf8').split('\n')).toHaveLength(
      2,
    )
  })
}

for (const name of ['claude', 'codex']) {
  test(`each of ${name}'s parallel calls gets its own answer @long`, async ({ reprise }) => {
    await reprise.start()
    const asker = await Asker.open(reprise, name)
    await asker.askToRun('touch one.txt', 'touch two.txt')
    const first = await asker.onShow()
    await asker.answer(first, 'allow')
    const second = await asker.question({ command: expect.not.stringContaining(first.command) })
    await expect(asker.answer(first, 'allow')).rejects.toThrow(GONE)
    const [allowed, denied] = [first, second].map(({ command }) => command.slice('touch '.length))
    await expect.poll(() => asker.has(allowed)).toBe(true)
    await asker.answer(second, 'deny')
    await reprise.untilStatus(asker.pane, 'idle')
    expect(asker.has(denied)).toBe(false)
  })
}

test("the questions of Claude Code's subagents outlast its turn, and are answered one by one @long", async ({
  reprise,
  machine,
}) => {
  await reprise.start()
  const asker = await Asker.open(reprise, 'claude')
  const subagent = (name): [string, object] => {
    machine.model.callTool(`job ${name}`, 'Bash', { command: `touch ${name}.txt` })
    return ['Agent', { description: name, prompt: `job ${name}`, subagent_type: 'general-purpose' }]
  }
  await asker.askFor(subagent('one'), subagent('two'))
  await reprise.untilText(asker.pane, '1 of 2')
  const first = await asker.onShow()
  await asker.answer(first, 'deny')
  const second = await asker.question({ command: expect.not.stringContaining(first.command) })
  await asker.answer(second, 'allow')
  const [denied, allowed] = [first, second].map(({ command }) => command.slice('touch '.length))
  await expect.poll(() => asker.has(allowed)).toBe(true)
  await reprise.until(asker.pane, { status: 'idle', question: null })
  expect(asker.has(denied)).toBe(false)
})

test('Claude Code shows a file with its change, and leaves choices and very long questions to the pane @long', async ({
  reprise,
  machine,
}) => {
  await reprise.start()
  const asker = await Asker.open(reprise, 'claude')
  const file = join(machine.project, 'notes.txt')
  const written = await asker.askFor(['Write', { file_path: file, content: 'one\ntwo\n' }])
  expect(written).toMatchObject({ summary: 'Write notes.txt', file, change: '+one\n+two' })
  await asker.answer(written, 'allow')

  const edit = { file_path: file, old_string: 'one\ntwo', new_string: 'one\n2' }
  const edited = await asker.askFor(['Edit', edit])
  expect(edited).toMatchObject({ summary: 'Edit notes.txt', change: ' one\n-two\n+2' })
  await asker.answer(edited, 'allow')
  await expect.poll(() => readFileSync(file, 'utf8')).toBe('one\n2\n')

  const outside = join(machine.root, 'outside.txt')
  writeFileSync(outside, 'the far text')
  const read = await asker.askFor(['Read', { file_path: outside }])
  expect(read).toMatchObject({ summary: 'Use Read: outside.txt', detail: `file_path: ${outside}` })
  await asker.answer(read, 'allow')
  await expect.poll(() => machine.model.requests.at(-1)?.conversation).toContain('the far text')

  const options = ['Yes', 'No'].map((label) => ({ label, description: `Say ${label}` }))
  const questions = [{ question: 'Go on?', header: 'Next', multiSelect: false, options }]
  const choice = await asker.askFor(['AskUserQuestion', { questions }])
  expect(choice).toMatchObject({ detail: 'Go on?\n- Yes: Say Yes\n- No: Say No', canAnswer: false })
  await expect(asker.answer(choice, 'allow')).rejects.toThrow('cannot allow or deny')
  await reprise.untilText(asker.pane, 'Say Yes')
  await expect(async () => {
    await reprise.type(asker.pane, '1')
    await expect
      .poll(() => reprise.pane(asker.pane), { timeout: 3000 })
      .toMatchObject({ question: null })
  }).toPass()

  const huge = await asker.askFor(['Write', { file_path: file, content: 'line\n'.repeat(5000) }])
  expect(huge).toMatchObject({ detail: expect.stringContaining('too long'), canAnswer: false })
  await expect(asker.answer(huge, 'allow')).rejects.toThrow('cannot allow or deny')
})

test("Codex's patch is shown as a change, and applied once allowed @long", async ({ reprise }) => {
  await reprise.start()
  const asker = await Asker.open(reprise, 'codex')
  const patch = '*** Begin Patch\n*** Add File: .git/note.txt\n+hello\n*** End Patch'
  const question = await asker.askFor([
    'exec_command',
    { cmd: `apply_patch <<'END'\n${patch}\nEND` },
  ])
  expect(question).toMatchObject({ summary: 'Add note.txt', change: '+hello', canAnswer: true })
  await asker.answer(question, 'allow')
  await expect.poll(() => asker.has('.git/note.txt')).toBe(true)
})

for (const name of ['hermes --tui', 'hermes --cli']) {
  test(`a prompt that is queued while ${name} asks about rm -rf approves nothing @long`, async ({
    reprise,
    machine,
  }) => {
    await reprise.start()
    const asker = await Asker.open(reprise, name)
    const { pane } = asker
    const question = await asker.askToRun('rm -rf README.md')
    const prompt = { pane, promptId: 'q_next', text: '1 remember walrus' }
    expect((await reprise.call('pane.prompt', prompt)).hold?.reason).toBe('question')
    await asker.answer(question, 'deny')
    await reprise.until(pane, { status: 'idle', queue: null })
    expect(await reprise.call('pane.awaitPrompt', { pane, promptId: 'q_next' })).toMatchObject({
      outcome: 'finished',
      text: 'noted walrus',
    })
    expect(machine.model.requestFor('remember walrus')?.prompt).toBe(prompt.text)
    expect(asker.has('README.md')).toBe(true)
  })
}

test("a secret in a remote's question is shown, and is stored on neither machine @long", async ({
  reprise,
  remote,
}) => {
  await reprise.start()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  const asker = await Asker.open(reprise, 'claude', remote.machine, 'box')
  const { command } = await asker.askToRun('DB_PASSWORD=hunter2x9 touch made.txt')
  expect(command).toContain('hunter2x9')
  const there = (await box.there('host status')).settingsFile
  for (const folder of [reprise.paths.home, dirname(there)]) {
    const stored = () =>
      readdirSync(folder)
        .filter((name) => name.startsWith('reprise.db'))
        .map((name) => readFileSync(join(folder, name), 'latin1'))
        .join()
    await expect.poll(() => stored().includes('Run DB_PASSWORD=<secret>')).toBe(true)
    expect(stored().includes('hunter2x9')).toBe(false)
  }
})

test('after a reboot a pane says what it was asking, though the user had looked, and keeps no secret @long', async ({
  reprise,
}) => {
  await reprise.start()
  const asker = await Asker.open(reprise, 'claude')
  await reprise.remember(asker.pane, 'walrus')
  const question = await asker.askToRun('DB_PASSWORD=hunter2x9 touch made.txt')
  await reprise.call('pane.seen', { pane: asker.pane })
  // Were the prompt not saved yet, the pane would tell of that instead.
  const transcript = transcriptOf(reprise.machine.home, (await reprise.pane(asker.pane)).sessionId)
  await expect.poll(() => readFileSync(transcript, 'utf8')).toContain('made.txt')
  await reprise.reboot()
  const message = 'Claude Code was cut off while asking: Run DB_PASSWORD=<secret> touch made.txt'
  await reprise.until(asker.pane, { status: 'idle', question: null, restore: { message } })
  await expect(asker.answer(question, 'allow')).rejects.toThrow(GONE)
})
