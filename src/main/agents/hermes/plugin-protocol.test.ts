// Runs the installed plugin in Python, calling its hooks as Hermes does.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import type { AgentEvent, Environment } from '../descriptor'
import { scratchFolder } from '../test-support'
import { hermes } from './descriptor'

const [ID, NEXT_ID] = ['20261225_060033_be0439', '20261225_060059_2f02ee']
const resources = fileURLToPath(new URL('../../../../resources/host', import.meta.url))

const CALL_HOOKS = `
import collections, functools, json, os, sys, threading, types, reprise
hooks = collections.defaultdict(lambda: dict)
reprise.register(types.SimpleNamespace(register_hook=hooks.__setitem__))
def run_conversation(calls):
    for hook, details, _ in calls:
        hooks[hook](**details)
hooks["whole turn"] = run_conversation
def invoke_hook(hook, **kwargs):
    worker = threading.Thread(target=direct[hook], kwargs=kwargs)
    worker.start()
    worker.join()
if os.environ.get("ON_WORKERS"):
    direct = dict(hooks)
    for name in direct.keys() - {"whole turn"}:
        hooks[name] = functools.partial(invoke_hook, name)
for hook, details, thread_name in json.loads(sys.argv[1]):
    thread = threading.Thread(target=hooks[hook], kwargs=details, name=thread_name)
    thread.start()
    thread.join()
for thread in threading.enumerate():
    if thread.name == "reprise-turn-watch":
        thread.join()
`

type Call = [hook: string, details: object, thread: string]

function call(hook: string, details: object = {}, thread = 'turn'): Call {
  return [hook, { session_id: ID, platform: 'tui', turn_id: 't1', ...details }, thread]
}

interface Outcome {
  received: { headers: IncomingHttpHeaders; body: unknown }[]
  events: (AgentEvent | null)[]
  spooled: string[]
  home: string
}

/** With a null status the listener never answers. */
async function run(calls: Call[], status: number | null, env: Environment = {}): Promise<Outcome> {
  const received: Outcome['received'] = []
  const server = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: await json(request) })
    if (status) response.writeHead(status).end()
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')

  const [home, spool] = [scratchFolder(), scratchFolder()]
  hermes.managedHooks?.install({ env: { HOME: home, HERMES_HOME: home }, stores: [], resources })
  const printed = await promisify(execFile)('python3', ['-c', CALL_HOOKS, JSON.stringify(calls)], {
    cwd: join(home, 'plugins'),
    env: {
      PATH: process.env.PATH,
      REPRISE_HOOK_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
      REPRISE_LAUNCH: 'token',
      REPRISE_PANE: 'pane',
      REPRISE_SPOOL: spool,
      ...env,
    },
  })
  expect(printed).toEqual({ stdout: '', stderr: '' })
  const spooled = readdirSync(spool).map((name) => join(spool, name))
  return { received, events: received.map(({ body }) => hermes.readEvent(body)), spooled, home }
}

test('a prompt is posted with the token and the home, and without the history', async () => {
  const details = { user_message: 'héllo', conversation_history: ['private'] }
  const { received, events, spooled, home } = await run([call('pre_llm_call', details)], 204)
  expect(events).toMatchObject([{ session: { id: ID, store: home }, prompt: 'héllo' }])
  expect(received[0]?.headers).toMatchObject({
    authorization: 'Bearer token',
    'x-reprise-pid': expect.stringMatching(/^\d+$/),
    'x-reprise-event': expect.stringMatching(/^[A-Za-z0-9-]+$/),
  })
  expect(JSON.stringify(received)).not.toContain('private')
  expect(spooled).toEqual([])
})

test("a long prompt is whole, and a delegate's report is no prompt", async () => {
  const messages = [
    'é'.repeat(5000),
    [{ text: 'look' }, { image_url: {} }],
    '[ASYNC DELEGATION COMPLETE — 1]',
  ]
  const { events } = await run(
    messages.map((user_message) => call('pre_llm_call', { user_message })),
    204,
  )
  expect(events.map((event) => event?.prompt)).toEqual([messages[0], 'look', undefined])
})

const REFUSED = call('api_request_error', { retryable: false })
const WILL_RETRY = call('api_request_error', { retryable: true, retry_count: 0, max_retries: 3 })

test.each<[string, Call[], string]>([
  ['an error', [REFUSED], 'failed'],
  ['a fallback model', [REFUSED, call('on_session_end', { completed: true })], 'finished'],
  ['Ctrl+C', [call('on_session_end', { completed: false, interrupted: true })], 'interrupted'],
  ['Ctrl+C before a retry', [WILL_RETRY], 'interrupted'],
])('a turn ends once after %s', async (_, later, outcome) => {
  const calls = [call('pre_llm_call'), ...later]
  for (const ON_WORKERS of ['', '1']) {
    const { events } = await run([['whole turn', { calls }, 'turn']], 204, { ON_WORKERS })
    expect(events).toMatchObject([{ startsTurn: true }, { status: 'idle', outcome }])
  }
})

test('a background review is ignored where hooks run on workers', async () => {
  const calls = [call('pre_llm_call', {}, 'bg-review')]
  expect((await run(calls, 204, { ON_WORKERS: '1' })).events).toEqual([])
})

test("a gateway reports only questions, by session, and never with the pane's token", async () => {
  const calls = [
    call('pre_llm_call'),
    call('pre_llm_call', { session_id: NEXT_ID, turn_id: 't2' }),
    call('pre_llm_call', { session_id: 'other', turn_id: 't3', platform: 'telegram' }),
    ...['t1', 't3'].map((turn_id) => call('pre_approval_request', { turn_id, session_id: null })),
  ]
  const { received, spooled } = await run(calls, 204, { HERMES_GATEWAY_DETACHED: '1' })
  expect(received).toEqual([])
  expect(spooled).toEqual([expect.stringMatching(/shared\.[\w-]+\.event$/)])
  const [heading, payload = ''] = readFileSync(spooled[0] ?? '', 'utf8').split('\n')
  expect(heading).not.toContain('token')
  expect(hermes.readEvent(JSON.parse(payload))).toMatchObject({
    session: { id: ID },
    status: 'waiting',
  })
})

test('where the turn cannot be watched, the last error ends the turn', async () => {
  const { events } = await run([call('pre_llm_call'), WILL_RETRY, REFUSED], 204)
  expect(events).toMatchObject([{ startsTurn: true }, { status: 'idle', outcome: 'failed' }])
})

test('a compression in mid-turn claims the successor; other runs claim nothing', async () => {
  const others = ['pre_llm_call', 'on_session_end'].flatMap((hook) => [
    call(hook, { turn_id: 't2', session_id: NEXT_ID, platform: 'subagent' }),
    call(hook, { turn_id: 't3', session_id: 'bg_ebfd8c' }),
    call(hook, { turn_id: 't4' }, 'bg-review'),
  ])
  const end = call('on_session_end', { session_id: NEXT_ID })
  const { events } = await run([call('pre_llm_call'), ...others, end], 204)
  expect(events.map((event) => [event?.session.id, event?.claim, event?.status])).toEqual([
    [ID, 'prompt', 'working'],
    [NEXT_ID, 'compression', undefined],
    [NEXT_ID, undefined, 'idle'],
  ])
})

test.each([500, null])('an event that is answered with %s is left in the spool', async (status) => {
  const { received, spooled } = await run([call('on_session_reset')], status)
  const [{ headers, body } = { headers: {}, body: null }] = received
  const [file = ''] = spooled
  const [firstLine, payload = ''] = readFileSync(file, 'utf8').split('\n')
  expect(file.endsWith(`/pane.${headers['x-reprise-event']}.event`)).toBe(true)
  expect(firstLine).toBe(`token ${headers['x-reprise-pid']} ${headers['x-reprise-event']}`)
  expect(JSON.parse(payload)).toEqual(body)
  expect(statSync(file).mode & 0o777).toBe(0o600)
})

test('a refused event is not kept', async () => {
  expect((await run([call('on_session_reset')], 401)).spooled).toEqual([])
})

test.each<Environment>([{ REPRISE_LAUNCH: '' }, { REPRISE_HERMES_OWNER: '1' }])(
  'it does nothing with %o',
  async (env) => {
    expect(await run([call('pre_llm_call')], 204, env)).toMatchObject({ received: [], spooled: [] })
  },
)
