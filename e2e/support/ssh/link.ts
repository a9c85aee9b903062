// The network between a test and its remote machine: a TCP proxy that can fail like a real link.
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net'
import { Transform } from 'node:stream'

export const LOOPBACK = '127.0.0.1'

/** Below the range that the kernel hands out, so that a port stays free while it is closed. */
export function randomPort(): number {
  return randomInt(10_000, 32_000)
}

export async function freePort(): Promise<number> {
  const server = createServer()
  await once(server.listen(0, LOOPBACK), 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

interface Connection {
  client: Socket
  /** Null for one that was accepted while frozen. */
  server: Socket | null
}

export class Link {
  port = 0
  private state: 'open' | 'frozen' | 'cut' = 'open'
  private target: number | null = null
  private holdAfter = Infinity
  private delayMs = 0
  private listener: Server | null = null
  private readonly connections: Connection[] = []

  /** Bytes passed from clients to sshd, over all connections so far. */
  get bytesUp(): number {
    return this.connections.reduce((sum, { server }) => sum + (server?.bytesWritten ?? 0), 0)
  }

  /** Drops every connection and refuses new ones. */
  cut(): Promise<void> {
    this.state = 'cut'
    for (const connection of this.connections) drop(connection)
    return this.updateListener()
  }

  /** Keeps connections open and accepts new ones, but passes nothing, not even a close. */
  freeze(): Promise<void> {
    this.state = 'frozen'
    for (const { client, server } of this.connections) {
      client.unpipe()
      server?.unpipe()
    }
    return this.updateListener()
  }

  /** Each connection passes about this much to sshd and no more, while answers still come back. */
  holdUploadsAfter(bytes: number): void {
    this.holdAfter = bytes
  }

  /** Each way, from now on. */
  async delay(ms: number): Promise<void> {
    this.delayMs = ms
    await this.freeze()
    await this.restore()
  }

  /** What was held up is delivered. */
  restore(): Promise<void> {
    if (this.state === 'open' && this.holdAfter < Infinity) void this.freeze()
    this.holdAfter = Infinity
    const wasFrozen = this.state === 'frozen'
    this.state = 'open'
    if (wasFrozen) for (const connection of this.connections) this.pass(connection)
    return this.updateListener()
  }

  /** @param target sshd's port, or null while the machine is off */
  leadTo(target: number | null): Promise<void> {
    this.target = target
    return this.updateListener()
  }

  private pass(connection: Connection): void {
    const { client } = connection
    if (!connection.server && !client.destroyed && this.target !== null) {
      connection.server = connect({ host: LOOPBACK, port: this.target, noDelay: true })
      this.watch(connection.server, connection)
      client.on('data', () => client.bytesRead > this.holdAfter && client.unpipe())
    }
    const { server } = connection
    if (!server || server.destroyed || client.destroyed) drop(connection)
    else if (this.delayMs === 0) client.pipe(server).pipe(client)
    else client.pipe(delayed(this.delayMs)).pipe(server).pipe(delayed(this.delayMs)).pipe(client)
  }

  private watch(socket: Socket, connection: Connection): void {
    socket.on('error', () => {
      if (this.state !== 'frozen') drop(connection)
    })
  }

  private accept(client: Socket): void {
    const connection: Connection = { client, server: null }
    this.connections.push(connection)
    this.watch(client, connection)
    if (this.state === 'open') this.pass(connection)
  }

  private async updateListener(): Promise<void> {
    const accepts = this.state === 'frozen' || (this.state === 'open' && this.target !== null)
    if (!accepts) {
      this.listener?.close()
      this.listener = null
    }
    while (accepts && !this.listener) {
      const port = this.port || randomPort()
      this.listener = createServer({ noDelay: true }, (client) => this.accept(client))
      try {
        await once(this.listener.listen(port, LOOPBACK), 'listening')
        this.port = port
        return
      } catch (error) {
        this.listener = null
        if (this.port || (error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error
      }
    }
  }
}

function delayed(ms: number): Transform {
  return new Transform({
    transform(chunk, _encoding, next) {
      setTimeout(() => this.writableEnded || this.push(chunk), ms)
      next()
    },
  })
}

function drop({ client, server }: Connection): void {
  client.destroy()
  server?.destroy()
}
