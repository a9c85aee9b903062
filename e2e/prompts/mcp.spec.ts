// Agents as clients, through `reprise mcp`.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { randomId } from '../../src/shared/protocol/pane'
import { focusedPaneId } from '../../src/shared/protocol/state'
import { processesOf } from '../support/processes'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import type { Reprise } from '../support/reprise'

/** Speaks the protocol as a client does, one request at a time. */
async function startServer({ command: [program, ...args], env }: Reprise) {
  const server = spawn(program, [...args, 'mcp'], { env, stdio: ['pipe', 'pipe', 'inherit'] })
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]()
  const send = (message: object) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  let id = 0
  const request = async (method: string, params: object) => {
    send({ id: ++id, method, params })
    return JSON.parse((await lines.next()).value).result
  }
  const clientInfo = { name: 'test', version: '1' }
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo })
  send({ method: 'notifications/initialized' })
  const attempt = async (name: string, input: object) => {
    const { isError, content } = await request('tools/call', { name, arguments: input })
    return { isError, text: content[0].text }
  }
  const call = async (name: string, input: object = {}) => {
    const { isError, text } = await attempt(name, input)
    expect(isError, text).toBeFalsy()
    return JSON.parse(text)
  }
  return { server, request, attempt, call }
}

/** Has the pane's agent call one tool. @returns what the tool gave the model */
async function useTool(reprise: Reprise, pane: string, tool: string, input: object) {
  const { model } = reprise.machine
  const promptId = randomId('q')
  model.callTool(promptId, tool, input)
  await reprise.call('pane.prompt', { pane, promptId, text: `use a tool ${promptId}` })
  expect(await reprise.call('pane.awaitPrompt', { pane, promptId })).toMatchObject({
    outcome: 'finished',
  })
  return model.requestFor(promptId)?.toolResults.join() ?? ''
}

test('Claude Code gets an answer from Codex in another pane', async ({ reprise }) => {
  reprise.writeSettings({ mcp: true })
  await reprise.start()
  await reprise.open(['codex'], { name: 'reviewer' })
  const claude = await reprise.open(['claude', '--allowedTools', 'mcp__reprise'])

  // Agents connect to their MCP servers in the background, and take prompts meanwhile.
  const list = () => useTool(reprise, claude, 'mcp__reprise__pane_list', {})
  await expect.poll(list).toContain('reviewer')
  const request = { pane: 'reviewer', text: 'remember otter' }
  const queued = await useTool(reprise, claude, 'mcp__reprise__pane_prompt', request)
  const wait = { pane: 'reviewer', promptId: /q_\w+/.exec(queued)?.[0] }
  expect(await useTool(reprise, claude, 'mcp__reprise__pane_await_prompt', wait)).toContain(
    '"outcome":"finished","message":null,"text":"noted otter"',
  )
  expect(focusedPaneId(await reprise.state())).toBe(claude)
})

test('Codex has the tools only while the setting is on, also after a reboot @long', async ({
  machine,
  reprise,
}) => {
  const hasServer = async () =>
    (await processesOf(machine.home)).some(({ argv }) =>
      argv.join().includes('mcp_servers.reprise'),
    )
  await reprise.start()
  const pane = await reprise.open(['codex'], { name: 'itself' })
  await reprise.remember(pane, 'otter')
  const list = () => useTool(reprise, pane, 'mcp__reprise::pane_list', {})
  expect(await list()).toContain('unsupported call')
  expect(await hasServer()).toBe(false)
  reprise.writeSettings({ mcp: true })
  await reprise.reboot()
  await expect.poll(list).toContain('itself')
  expect(await hasServer()).toBe(true)
})

test('the tools start a task, read it and find it in History, and never take the focus', async ({
  machine,
  reprise,
}) => {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: machine.project, env: machine.env })
  git('init')
  git('-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'a')
  const { server, request, attempt, call } = await startServer(reprise)
  const { tools } = await request('tools/list', {})
  expect(tools.map(({ name }: { name: string }) => name).sort()).toEqual([
    ...['history_list', 'history_read', 'pane_await_prompt', 'pane_list', 'pane_prompt'],
    ...['pane_read', 'task_start'],
  ])
  const refusal = (text: string) => ({ isError: true, text: expect.stringContaining(text) })
  expect(await attempt('pane_list', {})).toEqual(refusal('No host is running'))

  await reprise.start()
  const shell = await reprise.open()
  expect(await attempt('pane_prompt', { pane: shell, text: 'ls' })).toEqual(refusal('No agent'))
  const task = { cwd: machine.project, branch: 'otter', agent: 'claude', prompt: 'remember otter' }
  expect(await attempt('task_start', { ...task, approve: 'make' })).toEqual(refusal('approve'))
  const { id: pane, queue } = await call('task_start', task)
  expect(await call('pane_await_prompt', { pane, promptId: queue.prompts[0].id })).toMatchObject({
    turn: 1,
    text: 'noted otter',
  })
  expect(focusedPaneId(await reprise.state())).toBe(shell)
  expect(await call('pane_list')).toMatchObject([{ id: shell }, { id: pane, agent: 'claude' }])
  await expect
    .poll(async () => (await attempt('pane_read', { pane })).text)
    .toContain('noted otter')

  const search = async () => (await call('history_list', { query: 'noted' })).sessions
  await expect.poll(search).toHaveLength(1)
  const [{ id, agent, store }] = await search()
  const { entries } = await call('history_read', { session: { id, agent, store } })
  expect(entries).toMatchObject([{ text: 'remember otter' }, { text: 'noted otter' }])

  server.stdin.end()
  expect(await once(server, 'exit')).toEqual([0, null])
})

test("the tools prompt a remote's agent, and search its History @long", async ({
  reprise,
  remote,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const pane = await box.open(['claude'])
  const { call } = await startServer(reprise)
  const { id: promptId } = await call('pane_prompt', { pane, text: 'remember otter' })
  expect(await call('pane_await_prompt', { pane, promptId })).toMatchObject({ text: 'noted otter' })
  const [{ host }] = await call('pane_list')
  const search = async () => (await call('history_list', { host, query: 'otter' })).sessions
  await expect.poll(search).toHaveLength(1)
})
