// Every read of an agent's files by the index goes through here. The host is told which place is
// being read, so that it can kill a helper that hangs there, and have the next helper skip the place.
import type { SessionKey } from '../../../../shared/protocol/history'
import { canonical } from '../../../platform/paths'
import { literalKey } from '../../store/session-keys'

/** A long read in one place is announced again this often, to show that it is getting on. */
const REPEAT_MS = 1000

export class Visits {
  /** Places that have hung. */
  skipped: string[] = []
  private announced: { place: string; at: number } | null = null
  private readonly realPaths = new Map<string, string>()

  /** @param tellHost is given null once no place is being read */
  constructor(private readonly tellHost: (place: string | null) => void = () => {}) {}

  /** @param place a store's path, or the name of some other group of files */
  visit<T>(place: string, read: () => T): T {
    if (this.skipped.includes(place)) throw new Error('it does not answer.')
    this.announce(place)
    return read()
  }

  /** Call often during a long visit, to show that it is getting on. */
  announce(place: string): void {
    const at = performance.now()
    if (!this.announced) queueMicrotask(() => this.leave())
    if (this.announced?.place !== place || at - this.announced.at > REPEAT_MS) {
      this.announced = { place, at }
      this.tellHost(place)
    }
  }

  /** The same for every path to a store that answers. */
  realPath(store: string): string {
    const known = this.realPaths.get(store)
    if (known !== undefined || this.skipped.includes(store)) return known ?? store
    const real = this.visit(store, () => canonical(store))
    this.realPaths.set(store, real)
    return real
  }

  /** The same for every path to the session's store. */
  nameOf({ agent, store, id }: SessionKey): string {
    return literalKey({ agent, store: this.realPath(store), id })
  }

  /** Call before long work that reads no store, so that the last store is not blamed for the wait. */
  leave(): void {
    if (this.announced) this.tellHost(null)
    this.announced = null
  }
}
