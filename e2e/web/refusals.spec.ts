// What the server refuses. Each test starts its own, on loopback.
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { get } from 'node:https'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { MAX_WEB_FRAME_BYTES } from '../../src/shared/protocol/web'
import { useFaults } from '../support/faults'
import { filesHolding } from '../support/files'
import { git } from '../support/repositories'
import { expect, runProgram, test } from '../support/reprise'
import { WebClient } from '../support/web-client'

test('nothing is served without a credential, and a code works once, briefly, for a few tries', async ({
  reprise,
}) => {
  const faults = useFaults(reprise)
  await reprise.start()
  expect(await reprise.json('web', 'status')).toMatchObject({ isOn: false, url: null })
  const web = await WebClient.start(reprise)
  expect(web.url.hostname).toBe('127.0.0.1')
  expect((await web.ask('GET', '/api/device')).status).toBe(401)
  for (const credential of [undefined, 'guessed'])
    await expect(web.socket(credential)).rejects.toThrow('401')

  const newCode = async () => (await reprise.json('web', 'pair')).url.split('#code=')[1]
  const used = await newCode()
  const { credential } = JSON.parse((await web.tryCode(used.toLowerCase())).body)
  expect((await web.tryCode(used)).status).toBe(403)
  for (const secret of [credential, used])
    expect(filesHolding(reprise.paths.home, secret)).toEqual([])

  const expired = await newCode()
  faults.setClock(5 * 60_000)
  expect((await web.tryCode(expired)).status).toBe(403)

  const guessedAt = await newCode()
  for (let tries = 0; tries < 10; tries++)
    expect((await web.tryCode(`GUESS${tries}`)).status).toBe(403)
  expect((await web.tryCode(guessedAt)).status).toBe(429)
  expect((await web.tryCode(await newCode())).status).toBe(200)
  expect((await web.tryCode(guessedAt)).status).toBe(403)
})

test('a foreign name or page, a path outside the files, and too much of anything are refused', async ({
  reprise,
}) => {
  const web = await WebClient.start(reprise)
  const credential = await web.pair()
  const { port, origin } = web.url
  const rebound = { host: `foreign.example:${port}`, origin: `http://foreign.example:${port}` }
  expect((await web.ask('GET', '/', rebound)).status).toBe(421)
  await expect(web.socket(credential, rebound)).rejects.toThrow('421')
  const { code } = await reprise.call('web.pair', { role: 'watch' })
  for (const foreign of ['https://foreign.example', 'http://127.0.0.1:1', 'null']) {
    await expect(web.socket(credential, { origin: foreign })).rejects.toThrow('403')
    expect((await web.tryCode(code, { origin: foreign })).body).toContain(
      'does not answer pages from',
    )
  }
  await expect(web.socket(credential, {})).rejects.toThrow('403')

  expect(await web.ask('GET', '/', { range: 'bytes=9-1' })).toMatchObject({
    status: 200,
    body: expect.stringContaining('<title>Reprise'),
  })
  for (const path of [
    '/../bundle.json',
    '/%2e%2e/bundle.json',
    '/assets/..%2f..%2fbundle.json',
    '/..\\bundle.json',
    `/${encodeURI(reprise.paths.home)}/web.json`,
    '/%',
    '/__proto__',
  ])
    expect((await web.ask('GET', path)).status, path).toBe(404)
  expect((await web.tryCode('x'.repeat(10_000))).status).toBe(413)

  for (const [frame, status] of [
    [Buffer.alloc(MAX_WEB_FRAME_BYTES + 1), 1009],
    ['no frame', 1006],
  ] as const) {
    const socket = await web.socket(credential, { origin })
    socket.send(frame)
    expect((await once(socket, 'close'))[0]).toBe(status)
  }
  await expect.poll(() => reprise.json('web', 'devices')).toMatchObject([{ isConnected: false }])
  const fill = (device: string) => Promise.all(Array.from({ length: 8 }, () => web.socket(device)))
  await fill(credential)
  await expect(web.socket(credential)).rejects.toThrow('429')
  for (let device = 0; device < 3; device++) await fill(await web.pair())
  await expect(web.socket(await web.pair())).rejects.toThrow('429')
})

test("a device keeps to its role, a watcher's keys reach no pane, and revoking ends it for good", async ({
  reprise,
  machine,
}) => {
  const web = await WebClient.start(reprise)
  const pane = await reprise.open(['cat'])
  const other = machine.folder('other')
  git(machine, other, 'init', '-q')
  writeFileSync(join(machine.project, '.git/info/exclude'), '.env\n')
  writeFileSync(join(machine.project, '.env'), 'KEY=made-up\n')
  const credential = await web.pair('watch')
  const { client: watcher } = await web.connect(credential)
  const { client: replier } = await web.connect(await web.pair('reply'))
  const forbidden = { code: 'forbidden' }
  for (const client of [watcher, replier]) {
    client
      .attach(
        pane,
        () => {},
        () => {},
      )
      .input(Buffer.from('not theirs\r'))
    await expect(client.call('pane.send', { pane, text: 'not theirs' })).rejects.toMatchObject(
      forbidden,
    )
    await expect(client.call('pane.close', { pane })).rejects.toMatchObject(forbidden)
    await expect(client.call('web.pair', { role: 'everything' })).rejects.toMatchObject(forbidden)
    await expect(client.call('git.changes', { cwd: other })).rejects.toMatchObject(forbidden)
    const cwd = machine.project
    expect(await client.call('git.changes', { cwd })).toMatchObject({ branch: 'main' })
    for (const path of ['.env', '.git/config', '../.profile']) {
      expect(
        await client.call('git.content', { cwd, path, side: 'new' }).catch(() => null),
        path,
      ).toBeNull()
      expect(await client.call('git.diff', { cwd, path }).catch(() => ''), path).toBeFalsy()
    }
  }
  await expect(
    watcher.call('pane.prompt', { pane, promptId: 'q', text: 'go' }),
  ).rejects.toMatchObject(forbidden)
  await reprise.enter(pane, 'mine')
  await reprise.untilText(pane, /mine\s+mine/)
  expect(await reprise.read(pane)).not.toContain('theirs')

  const [{ id }] = await reprise.json('web', 'devices')
  await reprise.json('web', 'revoke', id)
  await watcher.closed
  await replier.call('host.ping', {})
  await reprise.reboot()
  await expect(web.socket(credential)).rejects.toThrow('401')
  expect(await reprise.json('web', 'devices')).toMatchObject([
    { name: 'reply', role: 'reply', isConnected: false },
  ])
  await reprise.json('web', 'stop')
  await reprise.reboot()
  await expect(web.ask('GET', '/')).rejects.toThrow('ECONNREFUSED')
})

test('a device that reads nothing holds up no pane', async ({ reprise, machine }) => {
  const web = await WebClient.start(reprise)
  const pane = await reprise.open()
  const { client, socket } = await web.connect(await web.pair())
  client.attach(
    pane,
    () => {},
    () => {},
  )
  await client.subscribe(() => {})
  socket.pause()
  await reprise.enter(pane, 'seq 3000000; touch done')
  await expect.poll(() => existsSync(join(machine.project, 'done'))).toBe(true)
  await reprise.untilText(pane, /^3000000$/m)
  socket.resume()
  await client.call('host.ping', {})
})

test('beyond loopback it needs a certificate, and a start that fails leaves it as it was', async ({
  reprise,
  machine,
}) => {
  const web = await WebClient.start(reprise)
  const refusal = async (...flags: string[]) => (await reprise.cli('web', 'start', ...flags)).stderr
  expect(await refusal('--listen', '0.0.0.0')).toContain('needs a certificate')
  expect(await refusal('--url', 'http://laptop.example')).toContain('starts with https://')
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(machine.home, name))
  expect(await refusal('--cert', cert, '--key', key)).toContain('could not be used')
  const taken = createServer().listen(0, '127.0.0.1')
  await once(taken, 'listening')
  expect(await refusal('--port', String(taken.address().port))).toContain('Another program has it')
  taken.close()
  expect((await web.ask('GET', '/')).status).toBe(200)

  const subject = ['-subj', '/CN=laptop.example', '-addext', 'subjectAltName=DNS:laptop.example']
  await runProgram(
    [
      'openssl',
      'req',
      '-x509',
      '-newkey',
      'ed25519',
      '-nodes',
      '-out',
      cert,
      '-keyout',
      key,
      ...subject,
    ],
    { env: machine.env },
  )
  const url = `https://laptop.example:${web.url.port}/`
  expect(
    await reprise.json('web', 'start', '--cert', cert, '--key', key, '--url', url),
  ).toMatchObject({ url })
  const secure = {
    host: '127.0.0.1',
    port: web.url.port,
    ca: readFileSync(cert),
    headers: { host: new URL(url).host },
  }
  expect((await once(get(secure), 'response'))[0].statusCode).toBe(200)
})
