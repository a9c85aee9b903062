// The paired devices: their credentials, and the connections that each has open.
import { randomBytes } from 'node:crypto'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import { randomId } from '../../../shared/protocol/pane'
import type { DeviceRole } from '../../../shared/protocol/roles'
import type { Device } from '../../../shared/protocol/web'
import { cleanTitle } from '../../base/titles'
import { hashOf } from './pairing'
import type { StoredDevice, WebFile } from './web-file'

/** A phone connects each time that it wakes, and each write of the file is synced. */
const SAVE_SEEN_EVERY_MS = 60_000

interface OpenConnection {
  device: string
  end(): void
}

export class Devices {
  readonly connections = new Set<OpenConnection>()
  readonly pushProblems = new Map<string, string>()
  private readonly seenAt = new Map<string, number>()

  constructor(private readonly file: WebFile) {}

  get all(): StoredDevice[] {
    return this.file.current.devices
  }

  list(): Device[] {
    return this.all.map(({ id, name, role, pairedAt, lastSeenAt, push }) => ({
      ...{ id, name, role, pairedAt },
      lastSeenAt: this.seenAt.get(id) ?? lastSeenAt,
      isConnected: this.connectionsOf(id).length > 0,
      takesPush: push !== null,
      pushProblem: this.pushProblems.get(id) ?? null,
    }))
  }

  /** @returns its credential */
  add(name: string, role: DeviceRole): string {
    const credential = randomBytes(32).toString('base64url')
    const times = { pairedAt: Date.now(), lastSeenAt: Date.now() }
    const device = {
      id: randomId('d'),
      name: cleanTitle(name) ?? 'A browser',
      role,
      hash: hashOf(credential),
      push: null,
      ...times,
    }
    this.file.change({ devices: [...this.all, device] })
    return credential
  }

  withCredential(credential: string): StoredDevice | undefined {
    const hash = hashOf(credential)
    return this.all.find((device) => device.hash === hash)
  }

  connectionsOf(id: string): OpenConnection[] {
    return [...this.connections].filter(({ device }) => device === id)
  }

  saw(id: string): void {
    const now = Date.now()
    this.seenAt.set(id, now)
    const saved = this.all.find((device) => device.id === id)?.lastSeenAt ?? now
    try {
      if (now - saved > SAVE_SEEN_EVERY_MS) this.change(id, { lastSeenAt: now })
    } catch {
      // A full disk must not keep the user from their agents.
    }
  }

  change(id: string, patch: Partial<StoredDevice>): void {
    this.file.change({
      devices: this.all.map((device) => (device.id === id ? { ...device, ...patch } : device)),
    })
  }

  revoke(idOrName: string): void {
    const [device, namesake] = this.all.filter(
      ({ id, name }) => id === idOrName || name === idOrName,
    )
    if (!device)
      throw new HostError(
        'not-found',
        `There is no device "${idOrName}". "reprise web devices" lists them.`,
      )
    if (namesake)
      throw new HostError('invalid', `Several devices are called "${idOrName}". Give an id.`)
    try {
      this.file.force({ devices: this.all.filter((one) => one !== device) })
    } catch (error) {
      throw new HostError(
        'failed',
        `${device.name} is locked out only until Reprise restarts. ${messageOf(error)}`,
      )
    } finally {
      for (const connection of this.connectionsOf(device.id)) connection.end()
    }
  }
}
