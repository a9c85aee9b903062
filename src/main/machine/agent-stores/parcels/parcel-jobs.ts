// The host's side of the jobs on parcels.
import type { SessionKey } from '../../../../shared/protocol/history'
import type { Lack } from '../../../agents/moving-contract'
import type { Lane } from '../helpers/helper-pool'
import { changeLane, lookupLane, type StorePool } from '../lanes'
import type { Installed, InstallRequest, lacksOf } from './install-session'
import type { PackRequest } from './pack'
import type { Label } from './unpack'

/** Time to read and write a parcel of the largest size on a slow disk. */
const PARCEL_LIMIT_MS = 15 * 60_000

function laneOf(place: string): Lane {
  return { key: JSON.stringify(['parcel', place]), subject: place, limitMs: PARCEL_LIMIT_MS }
}

export class ParcelJobs {
  constructor(private readonly pool: StorePool) {}

  pack(request: PackRequest): Promise<{ size: number; digest: string }> {
    return this.pool.run(laneOf(request.file), 'packParcel', request)
  }

  /** @returns its manifest, which the caller has yet to check */
  check(request: { file: string; place: string; size: number; digest: string }): Promise<unknown> {
    return this.pool.run(laneOf(request.place), 'checkParcel', request)
  }

  apply(file: string, place: string): Promise<void> {
    return this.pool.run(laneOf(place), 'applyParcel', { file, place })
  }

  labelOf(place: string): Promise<Label | null> {
    return this.pool.run(laneOf(place), 'labelOfPlace', { place })
  }

  install(request: InstallRequest): Promise<Installed> {
    return this.pool.run(changeLane(request.key), 'installSession', request)
  }

  providerOf(key: SessionKey): Promise<string | null> {
    return this.pool.run(lookupLane(key), 'providerOf', { key })
  }

  lacks(request: Parameters<typeof lacksOf>[0]): Promise<Lack[]> {
    return this.pool.run(lookupLane(request), 'lacksOf', request)
  }
}
