// Which session a pane keeps, and how it is brought back, with the real Claude Code and Codex.
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { quote } from 'shell-quote'
import { processesOf } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'

const ESCAPE = '\x1b'

async function sessionsOf(reprise: Reprise, pane: string): Promise<string[]> {
  return (await reprise.call('pane.history', { pane })).map((change) => change.sessionId)
}

async function untilOtherSession(reprise: Reprise, pane: string, old: string): Promise<string> {
  await expect.poll(async () => (await reprise.pane(pane)).sessionId).not.toBe(old)
  return (await reprise.pane(pane)).sessionId ?? ''
}

/** A script in which `agent` runs the pane's own command line, Reprise's hook flags included. */
async function nestedScript(reprise: Reprise, lines: string[]): Promise<string> {
  const hooked = (await processesOf(reprise.machine.home)).findLast(({ argv }) =>
    ['--plugin-dir', '--no-daemon'].includes(argv[1] ?? ''),
  )
  if (!hooked) throw new Error('No process in the pane has hooks attached.')
  const script = join(reprise.machine.project, 'nested.sh')
  const prelude = ['set -e', `agent() { ${quote(hooked.argv)} "$@" </dev/null; }`]
  writeFileSync(script, [...prelude, ...lines].join('\n'))
  return script
}

/** Approves the tool call that NEST is answered with, and waits for the nested run to end. */
async function runNested(reprise: Reprise, pane: string, dialog: string): Promise<void> {
  const { model } = reprise.machine
  const child = model.hold('remember nestedword')
  await reprise.enter(pane, 'NEST')
  await reprise.untilStatus(pane, 'waiting')
  await reprise.untilText(pane, dialog)
  // A dialog ignores keys for its first moments.
  const approve = async (): Promise<string> => {
    await reprise.type(pane, '\r')
    return model.conversationFor('remember nestedword')
  }
  await expect.poll(approve).not.toBe('')
  await reprise.untilStatus(pane, 'working')
  child.release()
  await expect.poll(() => model.requestFor('NEST')?.toolResults[0]).toContain('recalled nested')
  await reprise.untilStatus(pane, 'idle')
}

/** Two turns: Claude Code starts a subagent, and is woken by its report as soon as it has answered. */
async function delegate(reprise: Reprise, pane: string): Promise<void> {
  const { model } = reprise.machine
  const task = {
    description: 'child',
    prompt: 'remember subword',
    subagent_type: 'general-purpose',
  }
  model.callTool('DELEGATE', 'Agent', task)
  // A report that is ready sooner is folded into the tool's result, and starts no turn of its own.
  const subagent = model.hold('remember subword')
  await reprise.enter(pane, 'DELEGATE')
  await subagent.requested
  await expect.poll(() => model.requestFor('DELEGATE')?.toolResults.length).toBe(1)
  subagent.release()
  const parentHeardBack = (): boolean =>
    model.requests.some(({ conversation }) => /DELEGATE.*noted subword/s.test(conversation))
  await expect.poll(parentHeardBack).toBe(true)
  await reprise.untilStatus(pane, 'idle')
}

async function interruptTurn(reprise: Reprise, pane: string): Promise<void> {
  const answer = reprise.machine.model.hold('remember slowword')
  await reprise.enter(pane, 'remember slowword')
  await answer.requested
  await reprise.untilStatus(pane, 'working')
  await reprise.type(pane, ESCAPE)
  await reprise.untilStatus(pane, 'idle')
  answer.release()
}

async function rebootAndRecall(reprise: Reprise, pane: string, session: string): Promise<string> {
  await reprise.reboot()
  expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
  return reprise.recall(pane)
}

test('Claude Code: subagents, /btw and a nested run never take the pane', async ({
  machine,
  reprise,
}) => {
  const { model } = machine
  await reprise.start()
  const pane = await reprise.open(['claude', '--permission-mode', 'manual'])
  const session = await reprise.remember(pane, 'parentword')

  await delegate(reprise, pane)

  await reprise.enter(pane, '/btw remember asideword')
  await reprise.untilText(pane, 'noted asideword')
  await reprise.type(pane, ESCAPE)
  await expect.poll(() => reprise.read(pane)).not.toContain('esc to close')

  const child = randomUUID()
  const script = await nestedScript(reprise, [
    `agent -p --session-id ${child} 'remember nestedword'`,
    `agent -p --resume ${child} /compact`,
    `agent -p --resume ${child} 'recall nested'`,
  ])
  model.callTool('NEST', 'Bash', { command: `bash ${script}` })
  await runNested(reprise, pane, 'Do you want to proceed?')
  expect(model.conversationFor('recall nested')).toContain('continued from a previous conversation')
  await interruptTurn(reprise, pane)

  expect(await sessionsOf(reprise, pane)).toEqual([session])
  expect(await rebootAndRecall(reprise, pane, session)).toContain('remember parentword')
})

test("Claude Code: a reboot just after a subagent's report finds no turn missing", async ({
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open(['claude', '--permission-mode', 'manual'])
  const session = await reprise.remember(pane, 'parentword')
  // A slow store, so that one look finds both answers with no prompt between them.
  const processes = await processesOf(reprise.machine.home)
  const helpers = processes.filter(({ argv }) => argv.join(' ').includes('store-worker'))
  expect(helpers).not.toEqual([])
  for (const { pid } of helpers) process.kill(pid, 'SIGSTOP')
  await delegate(reprise, pane)
  for (const { pid } of helpers) process.kill(pid, 'SIGCONT')
  await reprise.enter(pane, 'remember lastword')
  await reprise.untilText(pane, 'noted lastword')
  await reprise.untilStatus(pane, 'idle')
  await interruptTurn(reprise, pane)
  expect(await rebootAndRecall(reprise, pane, session)).toContain('noted lastword')
})

test('Codex: subagents, /side and a nested run never take the pane @long', async ({
  machine,
  reprise,
}) => {
  const { model } = machine
  await reprise.start()
  const pane = await reprise.open(['codex'])
  const session = await reprise.remember(pane, 'parentword')

  model.callTool('DELEGATE', 'multi_agent_v1::spawn_agent', { message: 'remember subword' })
  await reprise.enter(pane, 'DELEGATE')
  await expect.poll(() => model.conversationFor('remember subword')).not.toBe('')
  await reprise.untilText(pane, 'ACK')
  await reprise.untilStatus(pane, 'idle')

  const script = await nestedScript(reprise, [
    `child=$(agent exec --json 'remember nestedword' | sed -n 's/.*"thread_id":"\\([^"]*\\)".*/\\1/p')`,
    `agent -c model_auto_compact_token_limit=0 exec resume "$child" 'recall nested'`,
  ])
  const approval = { sandbox_permissions: 'require_escalated', justification: 'May I nest?' }
  model.callTool('NEST', 'exec_command', {
    cmd: `bash ${script}`,
    yield_time_ms: 30_000,
    ...approval,
  })
  await runNested(reprise, pane, 'May I nest?')
  expect(model.requestFor('NEST')?.toolResults[0]).toMatch(/compacted/i)
  await interruptTurn(reprise, pane)

  // Last, so that the side chat is what is on screen when the power goes.
  await reprise.enter(pane, '/side remember asideword')
  await reprise.untilText(pane, 'noted asideword')

  expect(await sessionsOf(reprise, pane)).toEqual([session])
  const conversation = await rebootAndRecall(reprise, pane, session)
  expect(conversation).toContain('remember parentword')
  expect(conversation).not.toContain('asideword')
})

test('Claude Code: /branch and /resume move the pane, in CLAUDE_CONFIG_DIR @long', async ({
  machine,
  reprise,
}) => {
  const store = machine.claudeConfigDir('work account')
  await reprise.start()
  const pane = await reprise.open(['env', `CLAUDE_CONFIG_DIR=${store}`, 'claude'])
  const first = await reprise.remember(pane, 'firstword')
  await reprise.enter(pane, '/branch')
  const fork = await untilOtherSession(reprise, pane, first)
  await reprise.remember(pane, 'forkword')
  expect(await rebootAndRecall(reprise, pane, fork)).toMatch(/firstword.*forkword/s)

  await reprise.enter(pane, `/resume ${first}`)
  await reprise.until(pane, { sessionId: first })
  const conversation = await rebootAndRecall(reprise, pane, first)
  expect(conversation).toContain('remember firstword')
  expect(conversation).not.toContain('forkword')
  expect((await reprise.call('pane.history', { pane })).at(-1)?.store).toBe(store)
})

test('Codex: /fork and /resume move the pane before any prompt, in CODEX_HOME @long', async ({
  machine,
  reprise,
}) => {
  const store = machine.codexHome('work account')
  await reprise.start()
  // Outside a repository, /fork does not ask about worktrees.
  const cwd = machine.folder('notes')
  const pane = await reprise.open(['env', `CODEX_HOME=${store}`, 'codex'], { cwd })
  const first = await reprise.remember(pane, 'firstword')
  await reprise.enter(pane, '/fork')
  const fork = await untilOtherSession(reprise, pane, first)
  expect(await rebootAndRecall(reprise, pane, fork)).toContain('remember firstword')
  await reprise.remember(pane, 'forkword')

  await reprise.enter(pane, `/resume ${first}`)
  await reprise.until(pane, { sessionId: first })
  const conversation = await rebootAndRecall(reprise, pane, first)
  expect(conversation).toContain('remember firstword')
  expect(conversation).not.toContain('forkword')
  expect((await reprise.call('pane.history', { pane })).at(-1)?.store).toBe(store)
})
