import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import type { PortForward } from '../../shared/protocol/remote'
import { SerialQueue } from '../base/async'
import type { Link } from './link-contract'

/** The wanted port if it is free here, otherwise any. */
async function freePort(wanted: number): Promise<number> {
  const server = createServer()
  try {
    await once(server.listen(wanted, '127.0.0.1'), 'listening')
  } catch (error) {
    if (wanted === 0) throw error
    return freePort(0)
  }
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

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
      const localPort = await freePort(known?.localPort ?? remotePort)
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
