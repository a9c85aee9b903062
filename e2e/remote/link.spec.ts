// Signing in to a real sshd, and forwarding ports through it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { filesHolding, writeFile } from '../support/files'
import { type Connected, test } from '../support/link-client'
import { processesOf } from '../support/processes'
import { expect } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { freePort, LOOPBACK } from '../support/ssh/link'
import type { RemoteMachine } from '../support/ssh/remote-machine'

const BANNER = 'Authorised use only.\nPermission denied to all others.'
const NOISE = `echo '{"id":1}'; echo 'rc: no such file' >&2; printf '\\033[1m\\377no newline'`

/** @param file one that the remote's shell reads before it runs a command */
function makeNoisy(remote: RemoteMachine, file: string): void {
  appendFileSync(join(remote.machine.home, file), `\n${NOISE}\ntouch ~/was-noisy\n`)
  remote.own()
}

const signIns = (remote: RemoteMachine) => remote.sshdLog().match(/^Accepted /gm)?.length ?? 0

async function serve(text: string) {
  const server = createServer((_, response) => response.setHeader('connection', 'close').end(text))
  await once(server.listen(0, LOOPBACK).unref(), 'listening')
  return { server, port: (server.address() as AddressInfo).port }
}

const get = (port: number) =>
  fetch(`http://${LOOPBACK}:${port}`).then(
    (response) => response.text(),
    (error) => error.cause.code,
  )

test('a new host key and a passphrase are asked for, and a changed key is a hard stop', async ({
  client,
  makeRemote,
}) => {
  const remote = await makeRemote({ signIn: 'passphrase', knownHost: false, banner: BANNER })
  makeNoisy(remote, '.bashrc')
  const destination = `${remote.user}@${LOOPBACK}:${remote.port}`
  const knownHosts = () => readFileSync(remote.knownHostsFile, 'utf8')

  expect(await client.fail(remote, { destination, answers: ['no'] })).toBe(
    'lasting: Host key verification failed.',
  )
  expect(knownHosts()).toBe('')

  expect(await client.fail(remote, { destination, answers: ['yes', 'a', 'b', 'c'] })).toMatch(
    /^lasting: .*Permission denied \(publickey\)\.$/s,
  )
  expect(client.prompts[0]).toEqual({ kind: 'confirm', text: expect.stringContaining('SHA256:') })
  const accepted = knownHosts()
  expect(accepted).toContain('ssh-ed25519')

  const { close } = await client.connect(remote, { destination, answers: [remote.passphrase] })
  expect(client.prompts).toEqual([{ kind: 'secret', text: expect.stringContaining('passphrase') }])
  expect(client.prompts[0]?.text).toContain(`${BANNER}\nEnter passphrase`)
  expect(readdirSync(remote.machine.home)).toContain('was-noisy')
  await close()

  await remote.changeHostKey()
  const refusal = await client.fail(remote, { destination, answers: ['yes', remote.passphrase] })
  expect(refusal).toMatch(/^lasting: WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!/)
  expect(refusal).toContain(`${remote.knownHostsFile}:1`)
  expect(client.prompts).toEqual([])
  expect(knownHosts()).toBe(accepted)

  await remote.link.cut()
  expect(await client.fail(remote)).toMatch(/^passing: .*Connection refused/)
  expect(readdirSync(client.runtimeDir)).toEqual([])
})

test('a password and a code are asked for once, are kept nowhere, and can be cancelled, under zsh @privileged', async ({
  reprise,
  makeRemote,
}) => {
  const remote = await makeRemote({ signIn: 'password-and-code', shell: 'zsh', banner: BANNER })
  makeNoisy(remote, '.zshenv')
  const box = new RemoteDriver(reprise, remote)
  const prompts = async () => (await reprise.state()).prompts
  const answer = async (question: string, answer: string | null) => {
    await expect
      .poll(prompts, { intervals: [50] })
      .toMatchObject([{ host: 'box', kind: 'secret', text: expect.stringContaining(question) }])
    await reprise.call('remote.answer', { promptId: (await prompts())[0].id, answer })
  }
  await reprise.start()
  const { destination, sshArgs } = remote
  await reprise.call('remote.add', { name: 'box', destination, sshArgs })

  await answer('Password', remote.password)
  await answer('Verification code', null)
  await box.until({ state: 'stopped', retryAt: null, message: 'Connecting was cancelled.' })
  expect(await prompts()).toEqual([])
  await expect
    .poll(async () => JSON.stringify(await processesOf(reprise.machine.home)))
    .not.toMatch(/\bssh\b|askpass/)

  // Six digits may be in any file by chance, so the search is for a code that cannot be.
  const mistyped = 'a mistyped code'
  await reprise.call('remote.reconnect', { host: 'box' })
  await answer('Password', remote.password)
  await answer('Verification code', mistyped)
  await answer('Password', remote.password)
  await answer('Verification code', remote.code)
  await box.until({ state: 'connected' })
  expect(signIns(remote)).toBe(1)
  expect(readdirSync(remote.machine.home)).toContain('was-noisy')

  const pane = await box.open()
  await reprise.enter(pane, 'echo "in-$ZSH_NAME"')
  await reprise.untilText(pane, 'in-zsh')

  expect(filesHolding(reprise.paths.home, destination)).not.toEqual([])
  for (const folder of [reprise.machine.root, reprise.paths.runtime, remote.machine.root]) {
    for (const secret of [remote.password, mistyped]) {
      expect(filesHolding(folder, secret)).toEqual([])
    }
  }
})

test('a jump host asks its own questions, under fish, and its changed key is a hard stop @long', async ({
  client,
  makeRemote,
}) => {
  const jump = await makeRemote({ signIn: 'passphrase', alias: 'bastion', banner: BANNER })
  const remote = await makeRemote({ shell: 'fish' })
  makeNoisy(remote, '.config/fish/config.fish')
  const config = writeFile(
    join(client.folder, 'config'),
    [
      `Include ${jump.clientConfig} ${remote.clientConfig}`,
      `Host ${remote.destination}`,
      '  ProxyJump bastion',
      // Each of these would break the protocol, or leave ssh running, if it were obeyed.
      '  RequestTTY force',
      '  RemoteCommand tmux attach',
      '  ControlMaster auto',
      `  ControlPath ${client.folder}/own-master`,
      '  ControlPersist yes',
    ].join('\n'),
  )
  const through = { sshArgs: ['-F', config], answers: [jump.passphrase] }

  const { close } = await client.connect(remote, through)
  expect(client.prompts).toEqual([{ kind: 'secret', text: expect.stringContaining('passphrase') }])
  expect([signIns(jump), signIns(remote)]).toEqual([1, 1])
  expect(jump.link.bytesUp).toBeGreaterThan(remote.link.bytesUp)
  expect(readdirSync(remote.machine.home)).toContain('was-noisy')
  await close()
  expect(await client.fail(remote, { ...through, answers: [] })).toBe(
    'lasting: Connecting was cancelled.',
  )
  await expect.poll(() => processesOf(client.folder)).toEqual([])

  await jump.changeHostKey()
  expect(await client.fail(remote, through)).toMatch(/^lasting: WARNING: REMOTE HOST IDENT/)
})

test('a port is forwarded with and without ControlMaster, beside a forward in the ssh config', async ({
  client,
  remote,
}) => {
  const site = await serve('the dev server')
  const configured = await freePort()
  appendFileSync(remote.clientConfig, `  LocalForward ${configured} ${LOOPBACK}:${site.port}\n`)

  for (const canShare of [true, false]) {
    const { link, close } = await client.connect(remote, { canShare })
    expect(await get(configured)).toBe('ECONNREFUSED')
    const before = signIns(remote)
    const port = await freePort()
    const forward = await link.forward(port, site.port)
    expect(await get(port)).toBe('the dev server')
    await expect.poll(() => signIns(remote) - before).toBe(canShare ? 0 : 1)
    await expect(link.forward(port, site.port)).rejects.toThrow(`Port ${port} cannot be used`)

    await forward.close()
    expect([await get(port), await get(configured)]).toEqual(['ECONNREFUSED', 'ECONNREFUSED'])

    await link.forward(port, site.port)
    await close()
    await expect.poll(() => get(port)).toBe('ECONNREFUSED')
  }
  site.server.close()
})

test("the user's own ssh gets the forward that it insists on, before the link or after it @long", async ({
  client,
  remote,
}) => {
  const site = await serve('the dev server')
  const configured = await freePort()
  appendFileSync(
    remote.clientConfig,
    `  LocalForward ${configured} ${LOOPBACK}:${site.port}\n  ExitOnForwardFailure yes\n`,
  )
  /** @returns a function that ends it, and gives its status */
  const startOwnSsh = async () => {
    const ssh = spawn('ssh', [...remote.sshArgs, remote.destination, 'echo in; cat'], {
      env: { PATH: '/usr/bin:/bin', HOME: client.folder },
    })
    const ended = once(ssh, 'close')
    await Promise.race([once(ssh.stdout, 'data'), ended])
    return async () => {
      ssh.stdin.end()
      return (await ended)[0]
    }
  }
  const expectBothForwards = async ({ link }: Connected) => {
    const port = await freePort()
    const forward = await link.forward(port, site.port)
    expect([await get(port), await get(configured)]).toEqual(['the dev server', 'the dev server'])
    await forward.close()
    expect([await get(port), await get(configured)]).toEqual(['ECONNREFUSED', 'the dev server'])
  }

  const endFirst = await startOwnSsh()
  await expectBothForwards(await client.connect(remote, { canShare: false }))
  await expectBothForwards(await client.connect(remote))
  expect(await endFirst()).toBe(0)

  const connected = await client.connect(remote)
  const endSecond = await startOwnSsh()
  await expectBothForwards(connected)
  expect(await endSecond()).toBe(0)
  site.server.close()
})
