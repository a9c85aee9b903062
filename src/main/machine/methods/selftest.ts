// Runs `reprise selftest` on this machine, for a client on another.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { HostError } from '../../../shared/protocol/messages'
import { type Selftest, selftestSchema } from '../../../shared/protocol/selftest'
import { withoutPtys } from '../../platform/pty'

export async function runSelftestCommand(bundleDir: string, seconds: number): Promise<Selftest> {
  const words = ['selftest', '--json', '--timeout', String(seconds)]
  const command = spawn(process.execPath, [join(bundleDir, 'reprise.cjs'), ...words], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: withoutPtys(['ignore', 'pipe', 'pipe']),
    windowsHide: true,
  })
  const [printed, errors, [status, signal]] = await Promise.all([
    command.stdout && text(command.stdout),
    command.stderr && text(command.stderr),
    once(command, 'close'),
  ])
  if (printed) return selftestSchema.parse(JSON.parse(printed))
  throw new HostError('failed', `The selftest gave no result (${signal ?? status}). ${errors}`)
}
