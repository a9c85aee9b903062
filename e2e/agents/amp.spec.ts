// The real Amp, on a mock of as much of its server as opening a thread needs. Turns run on that
// server, so none is made here.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname } from 'node:path'
import { json } from 'node:stream/consumers'
import { extraTool } from '../support/extra-tools'
import { expect, test } from '../support/reprise'

const THREAD = 'T-019a0000-0000-7000-8000-000000000001'

const RESULTS = {
  getUserInfo: { id: 'user_1', email: 'user@example.com', username: 'user', features: [] },
  getThreadTail: {
    thread: {
      id: THREAD,
      creatorUserID: 'user_1',
      data: { id: THREAD, v: 2, created: 1, agentMode: 'medium', meta: {} },
    },
    messages: [{ role: 'user', messageId: 0, content: [{ type: 'text', text: 'walrus' }] }],
    hasMoreBefore: false,
    firstMessageIndex: 0,
  },
  listAgentModes: [],
  listAutomations: { automations: [] },
  listThreads: { threads: [] },
  loadPlugins: [],
}

async function startServer() {
  const state = { hasThread: true }
  const answer = (method = '') => {
    const readsThread = ['getThreadTail', 'getThreadInitialTranscriptPage'].includes(method)
    if (readsThread && !state.hasThread) return { ok: false, error: { code: 'thread-not-found' } }
    if (method) return { ok: true, result: RESULTS[readsThread ? 'getThreadTail' : method] ?? {} }
    return { threadId: THREAD, wsToken: 'made-up', ownerUserId: 'user_1', threadVersion: 2 }
  }
  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => ({}))) as { method?: string }
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer(body.method)))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return { state, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

test('Amp comes back on its thread, with no claim about turns, or says that the thread has gone @long @amp', async ({
  reprise,
}) => {
  const { state, url } = await startServer()
  Object.assign(reprise.env, {
    PATH: `${dirname(extraTool('amp', 'amp'))}:${reprise.env.PATH}`,
    AMP_URL: url,
    RIVET_PUBLIC_ENDPOINT: url,
    AMP_API_KEY: 'made-up',
    AMP_SKIP_UPDATE_CHECK: '1',
  })
  await reprise.json('hooks', 'install', 'amp')
  await reprise.start()
  expect((await reprise.state()).info.capabilities).toEqual(
    expect.arrayContaining(['agent-session.amp-launch.v1', 'agent-session.amp-resume.v1']),
  )
  // Given as an address, the thread is known only from the plugin.
  const pane = await reprise.open(['amp', 't', 'c', `${url}/threads/${THREAD}`, '-m', 'high'])
  await reprise.until(pane, { sessionId: THREAD, status: 'idle', unprotected: null })
  expect(await reprise.readiness(pane)).toMatchObject({
    ready: true,
    argv: ['amp', 'threads', 'continue', THREAD, '-m', 'high'],
  })

  await reprise.reboot()
  const { restore, sessionId } = await reprise.untilRestore(pane, 'confirmed')
  expect(sessionId).toBe(THREAD)
  expect(restore.warnings.join()).toContain("cannot look into Amp's store")

  state.hasThread = false
  await reprise.reboot()
  expect(await reprise.untilRestore(pane, 'blocked', 'exited')).toMatchObject({ sessionId: THREAD })
  await reprise.untilText(pane, 'does not exist')
})
