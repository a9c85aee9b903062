// Web Push: tells the devices that have asked for it when a pane needs the user.
import {
  generateRequestDetails,
  generateVAPIDKeys,
  type PushSubscription,
  type RequestDetails,
} from 'web-push'
import { messageOf } from '../../../shared/protocol/messages'
import type { PaneInNeed } from '../../../shared/protocol/needs'
import type { PushMessage } from '../../../shared/protocol/web'
import type { StateFeed } from '../../machine/host/state-feed'
import { describeNeed, isStillUnread, News } from '../events/news'
import type { Devices } from './devices'
import { hashOf } from './pairing'
import type { StoredDevice, WebFile } from './web-file'

/** A device names the address that the host will post to, so only push services are taken. */
const PUSH_SERVICE =
  /^https:\/\/(fcm\.googleapis\.com|jmt17\.google\.com|[\w.-]+\.(push\.apple\.com|push\.services\.mozilla\.com|notify\.windows\.com))$/
/** What the user sees to at the desk within this time does not reach the phone. */
const GRACE_MS = 2000
const SEND_LIMIT_MS = 15_000
const KEPT_BY_SERVICE_SECONDS = 12 * 3600
/** Push services ask for a contact, and there is no service of ours to name. */
const NO_CONTACT = 'mailto:reprise@example.com'

export class Pusher {
  private readonly news = new News()
  private readonly keys: { publicKey: string; privateKey: string }
  private readonly stopping = new AbortController()

  constructor(
    private readonly file: WebFile,
    private readonly devices: Devices,
    private readonly feed: StateFeed,
  ) {
    this.keys = file.current.pushKeys ?? generateVAPIDKeys()
    if (!file.current.pushKeys) file.change({ pushKeys: this.keys })
    this.look()
    this.stopping.signal.addEventListener(
      'abort',
      feed.subscribe(() => this.look()),
    )
  }

  get publicKey(): string {
    return this.keys.publicKey
  }

  refusalOf(subscription: PushSubscription): string | null {
    const { origin } = new URL(subscription.endpoint)
    if (!PUSH_SERVICE.test(origin) && !this.file.current.options.pushServices.includes(origin))
      return `${origin} is not a push service that Reprise knows. "reprise web start --push-service ${origin}" allows it.`
    try {
      this.requestFor(subscription, { headline: '', pane: '' })
      return null
    } catch (error) {
      return messageOf(error)
    }
  }

  stop(): void {
    this.stopping.abort()
  }

  private look(): void {
    for (const news of this.news.take(Object.values(this.feed.state.panes)))
      setTimeout(() => this.tell(news), GRACE_MS).unref()
  }

  private tell({ pane, need }: PaneInNeed): void {
    if (this.stopping.signal.aborted || !isStillUnread(this.feed.state.panes[pane.id], need)) return
    for (const device of this.devices.all)
      this.send(device, { headline: describeNeed(pane, need), pane: pane.id }).catch(
        (error: unknown) => {
          this.devices.pushProblems.set(device.id, messageOf((error as Error).cause ?? error))
        },
      )
  }

  private requestFor(
    subscription: PushSubscription,
    message: PushMessage,
  ): RequestDetails & { body: Buffer } {
    return generateRequestDetails(subscription, JSON.stringify(message), {
      vapidDetails: { subject: NO_CONTACT, ...this.keys },
      TTL: KEPT_BY_SERVICE_SECONDS,
      urgency: 'high',
      // A later push of the same pane replaces one that has not been delivered.
      topic: hashOf(message.pane).slice(0, 32),
    })
  }

  private async send({ id, push }: StoredDevice, message: PushMessage): Promise<void> {
    if (!push) return
    const refusal = this.refusalOf(push)
    if (refusal) throw new Error(refusal)
    const { endpoint, method, headers, body } = this.requestFor(push, message)
    const signal = AbortSignal.any([this.stopping.signal, AbortSignal.timeout(SEND_LIMIT_MS)])
    const response = await fetch(endpoint, {
      method,
      headers,
      body: new Uint8Array(body),
      redirect: 'error',
      signal,
    })
    await response.body?.cancel()
    if (response.status === 404 || response.status === 410) {
      this.devices.change(id, { push: null })
      throw new Error('Its subscription has ended. Turn notifications on again on the device.')
    }
    if (!response.ok) throw new Error(`The push service answered ${response.status}.`)
    this.devices.pushProblems.delete(id)
  }
}
