// Calls `openLink` as a host would, and keeps what it asked and reported.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Link, LinkError, type LinkRequest } from '../../src/main/remote/link-contract'
import { openLink } from '../../src/main/remote/open-link'
import { sshTransport } from '../../src/main/remote/ssh/transport'
import { HostClient } from '../../src/shared/protocol/client'
import type { Progress } from '../../src/shared/protocol/remote'
import { test as base } from './remote'
import { checkout } from './reprise'
import type { RemoteMachine } from './ssh/remote-machine'

type Prompt = Parameters<LinkRequest['ask']>[0]
type Changes = Partial<LinkRequest> & { answers?: string[]; canShare?: boolean }

export interface Connected {
  link: Link
  host: HostClient
  pid: number
  close(): Promise<void>
}

export class LinkClient {
  /** Under /tmp, to keep socket paths short. */
  readonly folder = mkdtempSync('/tmp/reprise-link-')
  readonly runtimeDir = join(this.folder, 'run')
  prompts: Prompt[] = []
  progress: Progress[] = []
  private readonly abort = new AbortController()

  /** What the last attempt uploaded. */
  get uploads(): string[] {
    const labels = this.progress.map(({ label }) => label)
    return [...new Set(labels)].filter((label) => label.startsWith('Uploading'))
  }

  private request(remote: RemoteMachine, { answers = [], ...changes }: Changes = {}): LinkRequest {
    return {
      destination: remote.destination,
      sshArgs: remote.sshArgs,
      env: { PATH: '/usr/bin:/bin', HOME: this.folder },
      bundleDir: join(checkout, 'out/host'),
      cacheDir: join(this.folder, 'cache'),
      runtimeDir: this.runtimeDir,
      nodeMirror: 'no mirror in this test',
      ask: async (prompt) => answers[this.prompts.push(prompt) - 1] ?? null,
      progress: (progress) => void this.progress.push(progress),
      signal: this.abort.signal,
      ...changes,
    }
  }

  async connect(remote: RemoteMachine, changes: Changes = {}): Promise<Connected> {
    this.prompts = []
    this.progress = []
    const link = await openLink(
      this.request(remote, changes),
      sshTransport(changes.canShare ?? true),
    )
    const host = new HostClient(link.channel)
    const { pid } = await host.call('host.info', {})
    const close = async (): Promise<void> => {
      link.channel.close()
      await link.ended
    }
    return { link, host, pid, close }
  }

  /** @returns the failure as `kind: message` */
  async fail(remote: RemoteMachine, changes: Changes = {}): Promise<string> {
    const outcome = await this.connect(remote, changes).catch((error: unknown) => error)
    if (outcome instanceof LinkError) return `${outcome.kind}: ${outcome.message}`
    throw outcome instanceof Error ? outcome : new Error('The link opened.')
  }

  /** A copy of the host bundle that the installer takes for another build. */
  otherBuild(version: string): string {
    const copy = mkdtempSync(join(this.folder, 'bundle-'))
    cpSync(join(checkout, 'out/host'), copy, { recursive: true })
    writeFileSync(join(copy, 'bundle.json'), JSON.stringify({ version }))
    return copy
  }

  dispose(): void {
    this.abort.abort()
    rmSync(this.folder, { recursive: true, force: true })
  }
}

export const test = base.extend<{ client: LinkClient }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  client: async ({}, use) => {
    const client = new LinkClient()
    await use(client)
    client.dispose()
  },
})
