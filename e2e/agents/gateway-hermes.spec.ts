// The Hermes whose terminals share one gateway. It cannot be installed here, so these tests run a
// stand-in that follows its documentation and source, with Reprise's real plugin in its gateway.
import { appendFileSync, cpSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isSharedDaemon } from '../../src/main/agents/hermes/shared-daemon'
import { writeFile } from '../support/files'
import { isAlive, processesOf } from '../support/processes'
import { checkout, expect, type Reprise, test } from '../support/reprise'

const LOCAL_ID = /^local-[0-9a-f]{64}$/

test.beforeEach(async ({ machine, reprise }) => {
  const bin = join(machine.home, 'hermes-install')
  cpSync(join(checkout, 'e2e/support/hermes-gateway'), bin, { recursive: true })
  cpSync(join(checkout, 'src/main/agents/hermes/fixtures'), bin, { recursive: true })
  reprise.env.PATH = `${bin}:${reprise.env.PATH}`
  appendFileSync(join(machine.home, '.profile'), `export PATH='${bin}':$PATH\n`)
  machine.hermesProfile('work')
  await reprise.start()
})

async function gatewaysOf({ machine }: Reprise): Promise<number[]> {
  const all = await processesOf(machine.home)
  return all.filter(({ argv }) => isSharedDaemon(argv)).map(({ pid }) => pid)
}

async function untilTurns(reprise: Reprise, pane: string, ...expected: string[]) {
  const turns = async () =>
    (await reprise.call('pane.turns', { pane })).map(
      ({ prompt, outcome }) => `${prompt}: ${outcome}`,
    )
  await expect.poll(turns).toEqual(expected)
}

/** Without hooks, the answer is on screen before Reprise has read of the turn. */
async function remember(reprise: Reprise, pane: string, word: string): Promise<string> {
  await reprise.prompt(pane, `remember ${word}`)
  await expect
    .poll(async () => (await reprise.call('pane.turns', { pane })).at(-1))
    .toMatchObject({ prompt: `remember ${word}`, outcome: 'finished' })
  return (await reprise.pane(pane)).sessionId
}

const wordsIn = (conversation: string) => conversation.match(/(?<=noted )\w+/g)

test('two panes share a gateway, each with its own session, turns and questions', async ({
  machine,
  reprise,
}) => {
  await reprise.json('hooks', 'install', 'hermes')
  const one = await reprise.open(['hermes', '--tui'])
  const first = await remember(reprise, one, 'walrus')
  const two = await reprise.open()
  await reprise.enter(two, 'hermes -p work --cli -m other-model --reasoning high')
  const second = await remember(reprise, two, 'heron')
  expect([first, second]).toEqual([
    expect.stringMatching(LOCAL_ID),
    expect.stringMatching(LOCAL_ID),
  ])

  // The gateway has the first pane's token.
  await reprise.prompt(two, 'DANGER, remember otter')
  await reprise.untilStatus(two, 'waiting')
  expect(await reprise.pane(one)).toMatchObject({ status: 'idle', sessionId: first })

  const gateways = await gatewaysOf(reprise)
  expect(gateways).toHaveLength(1)
  await untilTurns(reprise, one, 'remember walrus: finished')
  await reprise.json('pane', 'close', one)
  expect(await isAlive(gateways[0])).toBe(true)
  await reprise.enter(two, '/approve')
  await untilTurns(reprise, two, 'remember heron: finished', 'DANGER, remember otter: finished')

  await reprise.json('pane', 'reopen', one)
  await reprise.untilRestore(one, 'confirmed')
  await reprise.reboot()
  expect(await reprise.untilRestore(one, 'confirmed')).toMatchObject({ sessionId: first })
  expect(await reprise.untilRestore(two, 'confirmed')).toMatchObject({ sessionId: second })
  expect(wordsIn(await reprise.recall(one))).toEqual(['walrus'])
  expect(wordsIn(await reprise.recall(two))).toEqual(['heron', 'otter'])
  expect(machine.model.requestFor('recall turn2x').model).toBe('other-model')
})

test('a session of the gateway is read, renamed, asked, deleted and brought back @long', async ({
  machine,
  reprise,
}) => {
  // With no consent to hooks.
  const pane = await reprise.open(['hermes', '-p', 'work', '--tui'])
  const id = await remember(reprise, pane, 'walrus')
  expect(await reprise.pane(pane)).toMatchObject({ unprotected: null })
  await reprise.json('pane', 'close', pane)
  await expect
    .poll(() => reprise.json('sessions', 'search', 'noted walrus'))
    .toMatchObject([{ id, cwd: machine.project }])
  expect(await reprise.cli('sessions', 'rename', id, 'Tusks')).toMatchObject({
    status: 0,
    stderr: '',
  })
  expect(await reprise.json('ask', '--resume', 'Tusks', 'remember otter')).toMatchObject({
    sessionId: id,
    text: 'noted otter',
  })
  const elsewhere = await reprise.cli('ask', '--resume', id, '--cwd', machine.home, 'hello')
  expect(elsewhere.stderr).toContain(`keeps this session in ${machine.project}`)

  await reprise.json('sessions', 'delete', id)
  expect(await reprise.json('sessions', 'list')).toEqual([])
  await reprise.json('sessions', 'undelete', id)
  const resumed = await reprise.json('sessions', 'resume', id)
  expect(wordsIn(await reprise.recall(resumed.id))).toEqual(['walrus', 'otter'])
  await reprise.json('pane', 'close', resumed.id)

  const asked = await reprise.cli('ask', '--resume', id, 'DANGER')
  expect(asked).toMatchObject({ status: 1, stderr: expect.stringContaining('needs you') })
  // A crash leaves that turn in doubt, and the session paused.
  await reprise.reboot()
  expect((await reprise.cli('ask', '--resume', id, 'hello')).stderr).toContain('sessions discard')
})

test('a client is followed through /new, a failure, a compression and a lost store @long', async ({
  machine,
  reprise,
}) => {
  const pane = await reprise.open()
  await reprise.enter(pane, "hermes chat -q 'remember marmot'")
  await untilTurns(reprise, pane, 'remember marmot: finished')
  const { sessionId: left } = await reprise.pane(pane)
  await reprise.enter(pane, '/leave')
  await reprise.until(pane, { unprotected: expect.stringContaining('have gone on to a session') })
  await reprise.enter(pane, '/new')
  await reprise.until(pane, { unprotected: null })
  const first = await remember(reprise, pane, 'walrus')
  expect(first).not.toBe(left)
  machine.model.fail('FAIL')
  await reprise.prompt(pane, 'FAIL')
  const turns = ['remember marmot: finished', 'remember walrus: finished', 'FAIL: failed']
  await untilTurns(reprise, pane, ...turns)

  await remember(reprise, pane, 'otter')
  await reprise.enter(pane, '/compress')
  await reprise.untilText(pane, 'compress: done')
  const tip = await remember(reprise, pane, 'gecko')
  expect(tip).not.toBe(first)
  await untilTurns(reprise, pane, ...turns, 'remember otter: finished', 'remember gecko: finished')

  await reprise.powerOff()
  for (const suffix of ['', '-wal', '-shm'])
    rmSync(join(machine.home, `.hermes/state.db${suffix}`), { force: true })
  await reprise.start()
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId: tip })
  expect(wordsIn(await reprise.recall(pane))).toEqual(['otter', 'gecko'])
  await reprise.json('pane', 'close', pane)
  expect(await reprise.json('ask', '--resume', tip, 'hello')).toMatchObject({ sessionId: tip })
})

test("a stale or garbled note for a terminal moves nothing, nor does a gateway's hook with a token @long", async ({
  machine,
  reprise,
}) => {
  // A plugin that takes the gateway for the pane's own agent.
  writeFile(
    join(machine.home, '.hermes/plugins/reprise/__init__.py'),
    `import json, os, urllib.request
def post(session_id, **_):
    body = {"event": "prompt", "session_id": session_id, "home": os.path.expanduser("~/.hermes")}
    headers = {"Authorization": "Bearer " + os.environ["REPRISE_LAUNCH"], "X-Reprise-Pid": str(os.getpid())}
    urllib.request.urlopen(urllib.request.Request(os.environ["REPRISE_HOOK_URL"], json.dumps(body).encode(), headers))
def register(context):
    context.register_hook("pre_llm_call", post)
`,
  )
  const one = await reprise.open(['hermes', '--cli'])
  const own = await remember(reprise, one, 'walrus')
  const notes = join(machine.home, '.hermes/terminal-sessions')
  const [note] = readdirSync(notes)
  const other = await remember(reprise, await reprise.open(['hermes', '--tui']), 'heron')

  const texts = {
    otter: JSON.stringify({ session_id: other, ts: Date.now() / 1000 - 600 }),
    gecko: '{"sess',
  }
  for (const [word, text] of Object.entries(texts)) {
    writeFile(join(notes, note), text)
    await reprise.enter(one, `remember ${word}`)
    await reprise.untilText(one, `noted ${word}`)
  }
  await reprise.until(one, { unprotected: expect.stringContaining('has not reported') })
  const sessions = await reprise.call('pane.history', { pane: one })
  expect(sessions.map(({ sessionId }) => sessionId)).toEqual([own])
})
