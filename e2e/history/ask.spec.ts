// `reprise ask`: one turn in an existing session, with the real agents.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS, longUnlessClaude } from '../support/agent-driver'
import { filesUnder, writeFile, writeScript } from '../support/files'
import { haveSession } from '../support/past-sessions'
import { processesOf, processTable } from '../support/processes'
import { expect, runProgram, test } from '../support/reprise'

for (const agent of CORE_AGENTS) {
  test(`two asks add two turns and no session to ${agent}${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const { model } = machine
    const [cwd, elsewhere] = [machine.folder('api'), machine.folder('elsewhere')]
    const id = await haveSession(machine, agent, 'remember walrus', { cwd })
    const stale = { cwd: elsewhere, env: { TERMINAL_CWD: elsewhere } }

    const held = model.hold('recall one')
    const first = reprise.cliWith(stale, 'ask', '--resume', id.slice(0, -2), 'recall one')
    await Promise.race([held.requested, first])
    const [{ pid }] = (await processesOf(machine.home)).filter(({ argv }) => argv.includes(id))
    expect(await processTable.cwd(pid)).toBe(cwd)
    expect([null, cwd]).toContain(await processTable.variable(pid, 'TERMINAL_CWD'))
    expect(await reprise.cli('ask', '--resume', id, 'hello')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('in use'),
    })
    held.release()
    expect(await first).toEqual({ status: 0, stdout: 'recalled one\n', stderr: '' })

    await reprise.start()
    const second = await reprise.cliWith(
      { ...stale, input: '--help $(id) recall two\n' },
      'ask',
      '--continue',
      '--json',
    )
    expect(JSON.parse(second.stdout)).toEqual({
      sessionId: id,
      cwd,
      text: 'recalled two',
      fallback: true,
    })
    expect(second.stderr).toMatch(new RegExp(`${id}.*the latest anywhere`))
    expect(model.conversationFor('recall two')).toMatch(
      /remember walrus.*recalled one.*--help \$\(id\) recall two/s,
    )
    expect(await reprise.json('sessions', 'list')).toMatchObject([{ id }])
    expect((await reprise.json('sessions', 'show', id)).messages).toHaveLength(6)

    // Some agents try a refused request again, several times.
    for (let count = 0; count < 30; count++) model.fail('FAIL')
    expect(await reprise.cli('ask', '--resume', id, 'FAIL')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('refused'),
    })
  })
}

test('a refused ask changes nothing, and says why @long', async ({ machine, reprise }) => {
  const gone = machine.folder('gone')
  const inProject = await haveSession(machine, 'claude', 'remember marmot')
  const id = await haveSession(machine, 'claude', 'remember walrus', { cwd: gone })
  const stored = () =>
    filesUnder(join(machine.home, '.claude')).map((file) => [file, readFileSync(file, 'utf8')])
  renameSync(gone, `${gone}-old`)
  const [before, requests] = [stored(), machine.model.requests.length]
  for (const [status, cause, ...words] of [
    [1, 'No session has', '--resume', 'nonsense', 'hello'],
    [1, `${gone} does not exist. Add --no-restore-cwd`, '--resume', id, 'hello'],
    [1, 'No session has', '--resume', id, '--agent', 'codex', 'hello'],
    [1, '--fork-session', '--resume', inProject, 'hello', '--', '--fork-session'],
    [1, 'another session', '--resume', inProject, '/clear'],
    [2, '--resume ID or --continue', 'hello'],
    [2, 'cannot be used with', '--resume', id, '--continue', 'hello'],
    [2, 'empty', '--resume', id],
  ])
    expect(await reprise.cli('ask', ...words)).toMatchObject({
      status,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  expect([stored(), machine.model.requests.length]).toEqual([before, requests])

  expect(
    await reprise.json('ask', '--resume', id, '--no-restore-cwd', 'recall here'),
  ).toMatchObject({ sessionId: id, cwd: machine.project })
  expect(machine.model.conversationFor('recall here')).toContain('remember walrus')
  const below = { cwd: machine.folder('project/src') }
  expect((await reprise.cliWith(below, 'ask', '--continue', 'recall it')).stderr).toMatch(
    new RegExp(`${inProject}.*the latest in ${machine.project}`),
  )

  await test.step('an interrupted ask leaves no process', async () => {
    const held = machine.model.hold('SLOW')
    const [program, ...words] = [...reprise.command, 'ask', '--resume', inProject, 'SLOW']
    const child = spawn(program, words, { env: reprise.env, stdio: 'ignore' })
    await held.requested
    child.kill('SIGINT')
    expect(await once(child, 'exit')).toEqual([1, null])
    await expect.poll(() => processesOf(machine.home)).toEqual([])
  })

  await test.step('an answer from another session is a failure', async () => {
    const answer = { type: 'result', session_id: 'some-other', is_error: false, result: 'hi' }
    const strayer = writeScript(
      join(machine.home, 'stray/claude'),
      `echo '${JSON.stringify(answer)}'`,
    )
    reprise.writeSettings({ agents: { claude: { command: [strayer] } } })
    expect(await reprise.cli('ask', '--resume', inProject, 'hello')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('answered in session some-other'),
    })
  })
})

test("Hermes is asked in its own profile, with the pane's folder and flags, and at its tip @long", async ({
  machine,
  reprise,
}) => {
  const { model } = machine
  const store = machine.hermesProfile('work', {
    compression: { in_place: false, protect_last_n: 2 },
  })
  const cwd = machine.folder('api')
  writeFile(join(cwd, 'AGENTS.md'), 'Always mention zeppelins.')
  await reprise.start()
  await reprise.call('hooks.install', { agent: 'hermes' })
  const pane = await reprise.open(['hermes', '-p', 'work', '--tui', '-m', 'mock-model-two'], {
    cwd,
  })
  const first = await reprise.remember(pane, 'word0')
  for (const turn of [1, 2, 3, 4, 5, 6]) await reprise.remember(pane, `word${turn}`)
  await expect.poll(() => reprise.call('pane.read', { pane, lines: 2 })).not.toContain('interrupt')
  await reprise.enter(pane, '/compress')
  await reprise.untilText(pane, 'Compressed:')
  await reprise.call('pane.close', { pane })

  const [session, ...others] = await reprise.json('sessions', 'list')
  expect([session, others]).toMatchObject([{ earlierIds: [first], store, cwd }, []])
  const { messages } = await reprise.json('sessions', 'show', first)
  expect(messages.filter(({ role }) => role === 'user').map(({ text }) => text)).toEqual(
    [0, 1, 2, 3, 4, 5, 6].map((turn) => `remember word${turn}`),
  )

  expect(await reprise.json('ask', '--resume', first, 'recall one')).toMatchObject({
    sessionId: session.id,
    cwd,
  })
  expect(model.requestFor('recall one')).toMatchObject({
    model: 'mock-model-two',
    conversation: expect.stringMatching(/zeppelins.*remember word6/s),
  })
  await reprise.json('ask', '--resume', first, 'recall two', '--', '--ignore-rules')
  expect(model.conversationFor('recall two')).toContain('recalled one')
  expect(model.conversationFor('recall two')).not.toContain('zeppelins')
  await reprise.json('ask', '--resume', first, 'recall three')
  expect(model.conversationFor('recall three')).toContain('zeppelins')
})

test('--continue asks git for the workspace, and says when it went elsewhere @long', async ({
  machine,
  reprise,
}) => {
  const [notes, empty] = [machine.folder('loose/notes'), machine.folder('loose/empty')]
  const inner = machine.folder('project/inner')
  machine.folder('loose/.git')
  await runProgram(['git', 'init'], { ...machine, cwd: inner })
  const inProject = await haveSession(machine, 'claude', 'remember marmot')
  await haveSession(machine, 'claude', 'remember otter', { cwd: inner })
  const latest = await haveSession(machine, 'claude', 'remember walrus', { cwd: notes })

  const requests = machine.model.requests.length
  expect(
    await reprise.cliWith({ cwd: empty }, 'ask', '--continue', '--no-fallback', 'hello'),
  ).toMatchObject({ status: 1, stderr: expect.stringContaining(`to continue in ${empty}.`) })
  expect(await reprise.cli('ask', '--continue', '--cwd', 'nowhere', 'hello')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('nowhere does not exist'),
  })
  expect(machine.model.requests.length).toBe(requests)

  const { stdout } = await reprise.cliWith({ cwd: empty }, 'ask', '--continue', '--json', 'hello')
  expect(JSON.parse(stdout)).toMatchObject({ sessionId: latest, cwd: notes, fallback: true })
  const below = machine.folder('project/src')
  expect(
    await reprise.json('ask', '--continue', '--no-fallback', '--cwd', 'src', 'hello'),
  ).toMatchObject({ sessionId: inProject, cwd: below, fallback: false })
})
