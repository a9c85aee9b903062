// Sign-ins that are approved outside ssh.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { WAITING_HINT } from '../../src/shared/protocol/remote'
import { test } from '../support/link-client'
import { processesOf } from '../support/processes'
import { expect } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { BROWSER_WORDS, signInThroughAgent, signInThroughBrowser } from '../support/ssh/approval'
import { freePort } from '../support/ssh/link'

const BANNER = 'Approve this sign-in on your phone.'

test('the command shows the address that a sign-in waits at, and Ctrl+C cancels it', async ({
  remote,
  reprise,
}) => {
  const gate = signInThroughBrowser(remote)
  await reprise.start()
  const startAdding = async () => {
    const [program = '', ...words] = reprise.command
    const add = ['remote', 'add', 'box', remote.destination, '--', ...remote.sshArgs]
    const command = spawn(program, [...words, ...add], { env: reprise.env })
    const ended = once(command, 'close')
    let stderr = ''
    command.stderr.on('data', (text) => {
      stderr += text
    })
    const lines = [WAITING_HINT, ...BROWSER_WORDS.split('\n')]
    await expect
      .poll(() => stderr)
      .toContain(lines.map((line) => `reprise: box: ${line}\n`).join(''))
    return { command, outcome: async () => ({ status: (await ended)[0], stderr }) }
  }

  const cancelled = await startAdding()
  cancelled.command.kill('SIGINT')
  expect(await cancelled.outcome()).toEqual({
    status: 1,
    stderr: expect.stringContaining('Connecting was cancelled.'),
  })
  expect((await reprise.state()).remotes).toEqual([])
  await expect
    .poll(async () => JSON.stringify(await processesOf(reprise.machine.home)))
    .not.toMatch(/\bssh\b|proxy/)

  const approved = await startAdding()
  expect((await reprise.cli('remote', 'list')).stderr).toContain('https://login.example.com/')
  gate.approve()
  expect(await approved.outcome()).toMatchObject({ status: 0 })
  await new RemoteDriver(reprise, remote).until({ state: 'connected', progress: null })
})

test('a browser, a banner and a silent ssh-agent are waited for, after a dead host has been given up @long', async ({
  client,
  makeRemote,
}) => {
  const [browser, bannered, silent, dead] = [
    await makeRemote(),
    await makeRemote({ banner: BANNER }),
    await makeRemote(),
    await makeRemote(),
  ]
  const agents = [await signInThroughAgent(bannered), await signInThroughAgent(silent)]
  const gates = [signInThroughBrowser(browser), ...agents]
  try {
    const shown: (string | undefined)[] = []
    const links = [browser, bannered, silent].map((remote, index) =>
      client.connect(remote, {
        progress({ waiting }) {
          shown[index] ??= waiting?.words
        },
      }),
    )
    await expect.poll(() => shown).toEqual([BROWSER_WORDS, BANNER, ''])

    await dead.link.freeze()
    expect(await client.fail(dead)).toBe('passing: There was no answer for 15 seconds.')
    for (const gate of gates) gate.approve()
    for (const link of links) expect((await link).pid).toBeGreaterThan(0)
  } finally {
    for (const agent of agents) agent.stop()
  }
})

test("a forward that signs in again shows ssh's words as a notice, which goes once approved", async ({
  client,
  remote,
}) => {
  const gate = signInThroughBrowser(remote)
  gate.approve()
  const notices: { kind: string; text: string; signal: AbortSignal }[] = []
  const { link } = await client.connect(remote, {
    canShare: false,
    async ask(prompt, signal) {
      notices.push({ ...prompt, signal })
      gate.approve()
      await once(signal, 'abort')
      return null
    },
  })
  gate.withdraw()
  await link.forward(await freePort(), remote.port)
  expect(notices).toMatchObject([
    { kind: 'notice', text: `${BROWSER_WORDS}\n${WAITING_HINT}`, signal: { aborted: true } },
  ])
})
