import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { type ClientChannel, HostClient } from '../../shared/protocol/client'
import type { HostState } from '../../shared/protocol/state'
import type { StatePaths } from '../platform/paths'
import { connectToHost } from '../platform/socket'
import { type HostHandle, openHost } from '../server/open-host'
import { loadSettings } from '../server/settings/live-settings'
import { bundlePaths } from './bundle-paths'

/** The app's way to its host: one that it runs itself, or a headless one that it found. */
export class HostLink {
  private own: HostHandle | null = null
  private readonly opened = Promise.withResolvers<void>()
  readonly firstOpened = this.opened.promise
  private opening: Promise<HostHandle> | null = null

  constructor(
    private readonly paths: StatePaths,
    private readonly onOwnHostStopped: () => void,
  ) {}

  /** Starts a host in this process unless one runs already, here or headless. */
  open(): Promise<HostHandle> {
    if (this.own) return Promise.resolve(this.own)
    this.opening ??= this.openAnew().finally(() => {
      this.opening = null
    })
    return this.opening
  }

  /** Never starts a host. */
  findRunning(): Promise<ClientChannel | null> {
    return connectToHost(this.paths)
  }

  /** The host in this process, once any start that is under way has ended. */
  async ownHost(): Promise<HostHandle | null> {
    // The page reports a failed start; here it only means that there is no host.
    await this.opening?.catch(() => {})
    return this.own
  }

  /** Null when the host is headless or there is none. */
  async ownState(): Promise<HostState | null> {
    const host = await this.ownHost()
    if (!host) return null
    const client = new HostClient(await host.connect())
    try {
      return await client.call('state.get', {})
    } finally {
      client.close()
    }
  }

  /** The host would notice by itself that the machine has slept, but only seconds later. */
  async wakeRemotes(): Promise<void> {
    const channel = await this.findRunning()
    if (!channel) return
    const client = new HostClient(channel)
    // A host that has just gone has no links to test.
    await client.call('remote.wake', {}).catch(() => {})
    client.close()
  }

  /** For the `keepRunningAfterQuit` setting. */
  async startHeadlessIfWanted(): Promise<void> {
    if (!loadSettings(this.paths).settings.keepRunningAfterQuit) return
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
    await promisify(execFile)(
      process.execPath,
      [join(bundlePaths.host, 'reprise.cjs'), 'host', 'start'],
      { env },
    )
  }

  private async openAnew(): Promise<HostHandle> {
    await this.startHeadlessIfWanted()
    const host = await openHost({ paths: this.paths, bundleDir: bundlePaths.host })
    if (host.inProcess) {
      this.own = host
      host.stopped.then(this.onOwnHostStopped, this.onOwnHostStopped)
    }
    this.opened.resolve()
    return host
  }
}
