import type { PortForward } from '../../shared/protocol/remote'
import { SerialQueue } from '../base/async'
import type { Link } from './link-contract'

/** A remote's forwarded ports. They are opened again on each new link. */
export class PortForwards {
  private readonly open = new Map<
    number,
    { localPort: number; link: Link; close(): Promise<void> }
  >()
  private readonly queue = new SerialQueue()

  list(): PortForward[] {
    return [...this.open].map(([remotePort, { localPort }]) => ({ remotePort, localPort }))
  }

  add(link: Link, remotePort: number): Promise<PortForward> {
    return this.queue.run(async () => {
      const known = this.open.get(remotePort)
      if (known?.link === link) return { remotePort, localPort: known.localPort }
      const localPort = await link.localPortFor(known?.localPort ?? remotePort)
      const forward = await link.forward(localPort, remotePort)
      this.open.set(remotePort, { localPort, link, close: () => forward.close() })
      return { remotePort, localPort }
    })
  }

  remove(remotePort: number): Promise<void> {
    return this.queue.run(async () => {
      const known = this.open.get(remotePort)
      this.open.delete(remotePort)
      // It has already gone if its link has.
      await known?.close().catch(() => {})
    })
  }

  async reopen(link: Link): Promise<void> {
    await Promise.all([...this.open.keys()].map((remotePort) => this.add(link, remotePort)))
  }
}
