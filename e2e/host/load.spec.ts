// One thing goes wrong, while another pane carries on and comes back after a reboot.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect, type Socket } from 'node:net'
import { join } from 'node:path'
import fc from 'fast-check'
import { encodeFrame, FrameDecoder, MAX_FRAME_BYTES } from '../../src/main/base/transport/frames'
import { METHODS } from '../../src/shared/protocol/methods'
import { useFaults } from '../support/faults'
import { textOf, writeFile } from '../support/files'
import { FLOOD_END, FLOOD_SIZE, MIB, writeFlood } from '../support/flood'
import { clearTo, credentialsOf } from '../support/hook-caller'
import { isAlive } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'
import { descriptorsOf } from '../support/usage'

const DAY_MS = 86_400_000

async function startWithBystander(reprise: Reprise) {
  useStandIn(reprise)
  const host = await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'first')
  let turns = 0
  const works = async () => expect(await reprise.remember(pane, `word${++turns}x`)).toBe(session)
  const comesBack = async () => {
    await works()
    expect((await reprise.call('host.info', {})).pid).toBe(host)
    await reprise.reboot()
    expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
  }
  return { host, pane, session, works, comesBack }
}

async function rawClient({ paths }: Reprise): Promise<Socket> {
  const socket = connect(paths.socket).on('error', () => {})
  await once(socket, 'connect')
  return socket
}

const call = (id: number, method: string, params: unknown = {}) =>
  encodeFrame({ type: 'call', id, method, params })

test('a client that stops reading holds up nothing, and little is queued for it', async ({
  machine,
  reprise,
}) => {
  const bystander = await startWithBystander(reprise)
  const paneId = await reprise.open(undefined, { size: FLOOD_SIZE })
  const socket = await rawClient(reprise)
  socket.write(Buffer.concat([call(1, 'state.subscribe'), call(2, 'terminal.attach', { paneId })]))
  await once(socket, 'readable')

  await reprise.enter(paneId, `cat ${writeFlood(machine.root, 16)}`)
  await bystander.works()
  await reprise.untilText(paneId, FLOOD_END)

  const decoder = new FrameDecoder()
  let [bytes, lastScreen] = [0, '']
  socket.on('data', (chunk: Buffer) => {
    for (const { type, data } of decoder.push(chunk) as { type: string; data?: Uint8Array }[]) {
      if (!data) continue
      if (type === 'screen') lastScreen = Buffer.from(data).toString()
      else bytes += data.length
      socket.write(encodeFrame({ type: 'ack', paneId, bytes: data.length }))
    }
  })
  await expect.poll(() => lastScreen.includes(FLOOD_END)).toBe(true)
  expect(bytes).toBeLessThan(MIB)
  await bystander.comesBack()
})

test('cut, oversized and malformed frames end at most their own connection', async ({
  reprise,
}) => {
  const bystander = await startWithBystander(reprise)
  const oversized = Buffer.alloc(8)
  oversized.writeUInt32BE(MAX_FRAME_BYTES, 0)
  for (const bytes of [oversized, Buffer.from('\0\0\0\x03\0\0\0\0{"a'), 'GET / HTTP/1.1\r\n\r\n']) {
    const socket = await rawClient(reprise)
    socket.resume().write(bytes)
    await once(socket, 'close')
  }
  const whole = call(1, 'pane.close', { pane: bystander.pane })
  for (let length = 1; length < whole.length; length++) {
    await once((await rawClient(reprise)).resume().end(whole.subarray(0, length)), 'close')
  }

  // Every method, with arguments that none of them takes, among messages that mean nothing.
  const socket = await rawClient(reprise)
  const [decoder, answers] = [new FrameDecoder(), [] as object[]]
  socket.on('data', (chunk: Buffer) => answers.push(...decoder.push(chunk)))
  const methods = [...Object.keys(METHODS), '__proto__', 'constructor']
  const noise = fc.sample(fc.dictionary(fc.constantFrom('type', 'id', 'paneId'), fc.jsonValue()), {
    seed: 1,
    numRuns: methods.length,
  })
  for (const [id, method] of methods.entries()) {
    socket.write(Buffer.concat([encodeFrame(noise[id]), call(id, method, [id])]))
  }
  await expect.poll(() => answers.length).toBe(methods.length)
  for (const answer of answers) {
    expect(answer).toMatchObject({ code: expect.stringMatching(/^(invalid|unknown-method)$/) })
  }
  await bystander.comesBack()
})

test('random bytes and endless escape sequences stay in their pane @long', async ({
  machine,
  reprise,
}) => {
  const bystander = await startWithBystander(reprise)
  const [bytes] = fc.sample(fc.uint8Array({ minLength: 300_000, maxLength: 300_000 }), {
    seed: 1,
    numRuns: 1,
  })
  const noise = writeFile(join(machine.root, 'noise'), Buffer.from(bytes))
  const endless = (start: string, repeated: string) =>
    `printf '${start}'; yes "$(printf '${repeated}')" | tr -d '\\n'`
  const scripts = [
    `while cat ${noise}; do :; done`,
    endless('\\033]0;', 'title'),
    endless('\\033P', 'data'),
    endless('\\033[', '1;'),
    endless('x', 'x\\033[2147483647b\\033[2147483647L\\033[2147483647S\\033[2147483647I'),
    endless('', '\\033c\\033[?1049h\\033#8\\033[?1049l'),
    endless('', '\\033[6n\\033[c\\033]11;?\\007'),
  ]
  const panes: string[] = []
  for (const script of scripts) panes.push(await reprise.open(['sh', '-c', script]))
  await bystander.works()
  for (const pane of panes) {
    const { pid } = await reprise.pane(pane)
    expect(await isAlive(pid)).toBe(true)
    await reprise.call('pane.read', { pane, lines: 1 })
    await reprise.call('pane.close', { pane })
    await expect.poll(() => isAlive(pid)).toBe(false)
  }
  expect(textOf(reprise.paths.logFile)).not.toMatch(/failed|stopped/)
  await bystander.comesBack()
})

test('a storm of hooks loses none, and another pane is still heard', async ({ reprise }) => {
  const bystander = await startWithBystander(reprise)
  const pane = await reprise.open(['claude'])
  const first = await reprise.remember(pane, 'storm')
  const { post } = await credentialsOf(reprise, pane)
  const ids = Array.from({ length: 100 }, () => randomUUID())
  const statuses = new Set<number | undefined>()
  const chatter = async () => {
    for (let count = 0; count < 40; count++) {
      statuses.add(await post(JSON.stringify({ hook_event_name: 'Stop', session_id: first })))
      expect(await post('{}', { authorization: 'Bearer wrong' })).toBe(401)
    }
  }
  const changes = async () => {
    for (const id of ids) statuses.add(await post(clearTo(id)))
  }
  await Promise.all([changes(), bystander.works(), ...Array.from({ length: 50 }, chatter)])

  expect([...statuses]).toEqual([204])
  const history = await reprise.call('pane.history', { pane })
  expect(history.map(({ sessionId }) => sessionId)).toEqual([first, ...ids])
  expect((await reprise.pane(pane)).sessionId).toBe(ids.at(-1))
  await bystander.comesBack()
})

test('crashed workers are replaced, and jumps of the clock change nothing @long', async ({
  reprise,
}) => {
  const faults = useFaults(reprise)
  const bystander = await startWithBystander(reprise)
  const { pid } = await reprise.pane(bystander.pane)
  const found = async (query: string) =>
    (await reprise.call('history.list', { query, fresh: true }))?.sessions.map(({ id }) => id)
  await expect.poll(() => found('first')).toEqual([bystander.session])

  for (const worker of ['mirror-worker', 'history-worker'] as const) {
    const order = faults.crash(worker)
    await expect.poll(() => existsSync(order)).toBe(false)
    await bystander.works()
  }
  expect(textOf(reprise.paths.logFile)).toContain('a test crashed it')
  expect(await reprise.read(bystander.pane)).toContain('noted first')
  await expect.poll(() => found('word2x')).toEqual([bystander.session])

  const [earlier, later] = [await reprise.open(), await reprise.open()]
  for (const [pane, days] of [
    [earlier, 400],
    [later, -400],
  ] as const) {
    faults.setClock(days * DAY_MS)
    await bystander.works()
    await reprise.call('pane.close', { pane })
  }
  expect((await reprise.pane(bystander.pane)).pid).toBe(pid)
  await bystander.comesBack()
  expect((await reprise.call('pane.reopen', {})).id).toBe(later)
})

test('with no PTY left, a new pane is refused and a restore keeps every record @privileged', async ({
  reprise,
}) => {
  const plain = reprise.command
  const withPtys = (count: number) => {
    const mount = `mount -t devpts -o newinstance,ptmxmode=666,max=${count} devpts /dev/pts && mount --bind /dev/pts/ptmx /dev/ptmx && exec "$@"`
    reprise.command = ['unshare', '-m', 'sh', '-c', mount, 'sh', ...plain]
  }
  withPtys(3)
  const bystander = await startWithBystander(reprise)
  const other = await reprise.open(['claude'])
  const sessions = [bystander.session, await reprise.remember(other, 'other')]
  const shell = await reprise.open()
  await expect(reprise.open()).rejects.toThrow('out of PTYs')
  await bystander.works()
  await reprise.call('pane.close', { pane: shell })

  withPtys(1)
  await reprise.reboot()
  const both = () => Promise.all([bystander.pane, other].map((id) => reprise.pane(id)))
  await expect
    .poll(async () => (await both()).map(({ restore }) => restore.state).sort())
    .toEqual(['blocked', 'confirmed'])
  expect((await both()).map(({ restore }) => restore.message).join()).toContain('out of PTYs')
  const [blocked] = (await both()).filter(({ restore }) => restore.state === 'blocked')
  await expect(reprise.call('pane.startFresh', { pane: blocked.id })).rejects.toThrow('out of PTYs')

  reprise.command = plain
  await reprise.reboot()
  for (const id of [bystander.pane, other]) await reprise.untilRestore(id, 'confirmed')
  expect((await both()).map(({ sessionId }) => sessionId)).toEqual(sessions)
})

test('a host with no descriptor left hears of a new session once it has some', async ({
  reprise,
}) => {
  const bystander = await startWithBystander(reprise)
  const pane = await reprise.open(['claude'])
  const old = await reprise.remember(pane, 'old')
  const limit = (count: number) =>
    execFileSync('prlimit', ['--pid', String(bystander.host), `--nofile=${count}:`])
  const plenty = descriptorsOf(bystander.host) + 200

  limit(3)
  await expect(reprise.open()).rejects.toThrow(/open files/)
  await reprise.type(pane, '/clear\rremember new\r')
  await reprise.untilText(pane, 'noted new')
  limit(plenty)

  await expect.poll(async () => (await reprise.pane(pane)).sessionId).not.toBe(old)
  const session = await reprise.remember(pane, 'again')
  await bystander.comesBack()
  expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
})
