// Sign-ins that wait for an approval outside ssh, which the test gives.
import { spawn } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from '@playwright/test'
import { writeFile, writeScript } from '../files'
import { runProgram } from '../run-program'
import { quote } from './account'
import type { RemoteMachine } from './remote-machine'

/** The markup must reach the user as text. */
export const BROWSER_WORDS =
  'To sign in as <b>dev</b>, visit:\nhttps://login.example.com/a/5c1f0e9b7d2a'

interface Approval {
  approve(): void
  withdraw(): void
  /** A shell command that ends once the approval has been given. */
  wait: string
}

function approvalIn(folder: string): Approval {
  const file = join(folder, 'approved')
  return {
    approve: () => writeFileSync(file, ''),
    withdraw: () => rmSync(file),
    wait: `until [ -e ${quote(file)} ]; do sleep 0.1; done`,
  }
}

/** Gives the remote a ProxyCommand that prints an address, and connects once approved. */
export function signInThroughBrowser({ clientConfig }: RemoteMachine): Approval {
  const folder = dirname(clientConfig)
  const approval = approvalIn(folder)
  const relay = writeFile(
    join(folder, 'relay.cjs'),
    `const socket = require('node:net').connect(process.argv[3], process.argv[2])
process.stdin.pipe(socket).on('close', () => process.exit()).pipe(process.stdout)`,
  )
  const proxy = writeScript(
    join(folder, 'proxy'),
    `printf '\\033[1m%s\\033[m\\n' ${quote(BROWSER_WORDS)} >&2
${approval.wait}
exec ${quote(process.execPath)} ${quote(relay)} "$@"`,
  )
  appendFileSync(clientConfig, `  ProxyCommand ${proxy} %h %p\n`)
  return approval
}

/** Moves the remote's key into a real ssh-agent, which signs only once approved. */
export async function signInThroughAgent({
  clientConfig,
}: RemoteMachine): Promise<Approval & { stop(): void }> {
  const folder = dirname(clientConfig)
  const approval = approvalIn(folder)
  const socket = join(folder, 'agent')
  const env = {
    PATH: '/usr/bin:/bin',
    HOME: folder,
    SSH_AUTH_SOCK: socket,
    SSH_ASKPASS: writeScript(join(folder, 'confirm'), approval.wait),
    SSH_ASKPASS_REQUIRE: 'force',
  }
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { env, stdio: 'ignore', detached: true })
  await expect.poll(() => existsSync(socket)).toBe(true)
  const added = await runProgram(['ssh-add', '-c', join(folder, 'identity')], { env })
  expect(added.status, added.stderr).toBe(0)
  rmSync(join(folder, 'identity'))
  const config = readFileSync(clientConfig, 'utf8').replace(/\/identity$/m, '/identity.pub')
  writeFileSync(clientConfig, `${config}  IdentityAgent ${socket}\n`)
  return { ...approval, stop: () => void process.kill(-Number(agent.pid), 'SIGKILL') }
}
