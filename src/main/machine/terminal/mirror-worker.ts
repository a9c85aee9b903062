// The thread that holds every pane's mirror.
import { parentPort } from 'node:worker_threads'
import { DEFAULT_COLOURS } from './colours'
import { MirrorPool } from './mirror/pool'
import { Turns } from './mirror/turns'
import type { WorkerRequest, WorkerResponse } from './mirror-protocol'

let colours = DEFAULT_COLOURS

const pool: MirrorPool = new MirrorPool(
  () => colours,
  (mirrorId) => turns.hasWork(mirrorId),
)
const turns = new Turns(pool, (mirrorId, outcome) =>
  parentPort?.postMessage({ mirrorId, outcome } satisfies WorkerResponse),
)

parentPort?.on('message', (request: WorkerRequest) => {
  if ('colours' in request) colours = request.colours
  else turns.add(request.mirrorId, request.command)
})
