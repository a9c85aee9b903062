// Turns the serving of browsers on and off, and keeps it as it was across restarts.
import { join } from 'node:path'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import type { WebOptions, WebStatus } from '../../../shared/protocol/web'
import { SerialQueue } from '../../base/async'
import type { StateFeed } from '../../machine/host/state-feed'
import { checkedOptions, isLoopback, urlOf } from './addresses'
import { Devices } from './devices'
import { Pairing } from './pairing'
import type { Pusher } from './pusher'
import { WebFile } from './web-file'
import type { ServerNeeds, WebServer } from './web-server'

/** At boot, an address such as a VPN's may come up after the host. */
const RETRY_EVERY_MS = 10_000

interface AccessNeeds extends Pick<ServerNeeds, 'serve'> {
  stateFolder: string
  bundleDir: string
  feed: StateFeed
  warn(message: string | null): void
}

export class WebAccess {
  private readonly file: WebFile
  private readonly devices: Devices
  private readonly pairing = new Pairing()
  private readonly changes = new SerialQueue()
  private running: { server: WebServer; pusher: Pusher } | null = null
  private problem: string | null = null
  private retry?: NodeJS.Timeout

  constructor(private readonly needs: AccessNeeds) {
    this.file = new WebFile(join(needs.stateFolder, 'web.json'))
    this.devices = new Devices(this.file)
    this.setProblem(this.file.damage)
  }

  /** Serves again, if it was on when the last host went. */
  resume(): Promise<void> {
    return this.changes.run(() => this.openAsStored())
  }

  status(): WebStatus {
    const { isOn, options } = this.file.current
    return {
      isOn,
      options,
      url: this.running && urlOf(options),
      problem: this.problem,
      devices: this.devices.list(),
    }
  }

  /** If the new options cannot be served, the earlier ones stand. */
  start(given: Partial<WebOptions>): Promise<WebStatus> {
    return this.changes.run(async () => {
      const changed = Object.entries(given).filter(([, value]) => value !== undefined)
      const options = checkedOptions({
        ...this.file.current.options,
        ...Object.fromEntries(changed),
      })
      // A certificate may have been renewed.
      const isServed =
        this.running &&
        !options.tls &&
        JSON.stringify(options) === JSON.stringify(this.file.current.options)
      if (isServed) return this.status()
      try {
        const port = await this.open(options)
        this.file.change({ isOn: true, options: { ...options, port } })
      } catch (error) {
        this.close()
        await this.openAsStored()
        throw error
      }
      return this.status()
    })
  }

  stop(): Promise<WebStatus> {
    return this.changes.run(async () => {
      this.close()
      this.pairing.voidAll()
      this.setProblem(null)
      if (this.file.current.isOn) this.file.force({ isOn: false })
      return this.status()
    })
  }

  pair({ role, name }: Params<'web.pair'>): Result<'web.pair'> {
    const { url } = this.status()
    if (!url)
      throw new HostError(
        'failed',
        this.problem ?? 'Browsers are not served yet. "reprise web start" turns that on.',
      )
    const { code, expiresAt } = this.pairing.offer({ role, name })
    // A browser keeps the fragment to itself, so no proxy's log gets the code.
    return {
      url: `${url}#code=${code}`,
      code,
      expiresAt,
      isLoopback: isLoopback(new URL(url).hostname),
    }
  }

  revoke(device: string): WebStatus {
    this.devices.revoke(device)
    return this.status()
  }

  dispose(): Promise<void> {
    return this.changes.run(async () => this.close())
  }

  private async openAsStored(): Promise<void> {
    const { isOn, options } = this.file.current
    if (!isOn || this.running) return
    try {
      await this.open(checkedOptions(options))
    } catch (error) {
      this.close()
      this.setProblem(`Your other devices cannot reach Reprise. ${messageOf(error)}`)
      this.retry = setTimeout(() => void this.resume(), RETRY_EVERY_MS).unref()
    }
  }

  /** @returns the port */
  private async open(options: WebOptions): Promise<number> {
    // Most hosts never serve a browser, and so never load these libraries.
    const [{ WebServer }, { Pusher }] = await Promise.all([
      import('./web-server'),
      import('./pusher'),
    ])
    const { bundleDir, feed, serve } = this.needs
    const { devices, pairing } = this
    this.close()
    const pusher = new Pusher(this.file, devices, feed)
    try {
      this.running = {
        pusher,
        server: new WebServer(options, {
          devices,
          pairing,
          pusher,
          serve,
          pageFolder: join(bundleDir, 'web'),
        }),
      }
    } catch (error) {
      pusher.stop()
      throw error
    }
    const port = await this.running.server.listen()
    this.setProblem(null)
    return port
  }

  private close(): void {
    clearTimeout(this.retry)
    this.running?.server.close()
    this.running?.pusher.stop()
    this.running = null
  }

  private setProblem(problem: string | null): void {
    if (problem === null || problem !== this.problem) this.needs.warn(problem)
    this.problem = problem
  }
}
