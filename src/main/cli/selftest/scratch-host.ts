// A host on the scratch folder, in a process of its own so that it can be killed.
import type { ChildProcess } from 'node:child_process'
import { join } from 'node:path'
import { HostClient } from '../../../shared/protocol/client'
import { connectToHost } from '../../platform/socket'
import { startHost } from '../../server/host'
import { bundleDir } from '../support'
import { type Scratch, scratchPaths } from './scratch'
import type { ScratchProcesses } from './scratch-processes'

export const HOST_VERB = 'selftest-host'

export interface ScratchHost {
  client: HostClient
  process: ChildProcess
}

/** The body of that process. */
export async function runScratchHost(root: string): Promise<void> {
  const host = await startHost({ paths: scratchPaths(root), bundleDir, mode: 'headless' })
  // The selftest has been killed.
  process.on('disconnect', () => void host.stop(0))
  process.send?.('started')
  await host.stopped
}

export async function startScratchHost(
  { root, paths }: Scratch,
  processes: ScratchProcesses,
): Promise<ScratchHost> {
  const words = [join(bundleDir, 'reprise.cjs'), HOST_VERB, root]
  const child = processes.start(words, root, ['ignore', 'ignore', 'pipe', 'ipc'])
  let said = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    said += text
  })
  await new Promise((resolve, reject) => {
    child.on('message', resolve).on('error', reject)
    child.on('close', (status, signal) =>
      reject(new Error(`The host ended as it started (${signal ?? status}). ${said.trim()}`)),
    )
  })
  const channel = await connectToHost(paths)
  if (!channel) throw new Error(`The host started, but nothing answers at ${paths.socket}.`)
  return { client: new HostClient(channel), process: child }
}
