// The thread that holds every pane's mirror.
import { parentPort } from 'node:worker_threads'
import { messageOf } from '../../../shared/protocol'
import { DEFAULT_COLOURS } from './colours'
import { Mirror } from './mirror/mirror'
import type { LinkCommand, Outcome, WorkerRequest, WorkerResponse } from './mirror-protocol'

/** Long enough that a pane in use is rarely parked; waking a full one takes a tenth of a second. */
const PARK_AFTER_MS = 30_000

const mirrors = new Map<number, { mirror: Mirror; parkTimer: NodeJS.Timeout }>()
let colours = DEFAULT_COLOURS

function run(mirrorId: number, command: LinkCommand): Outcome {
  if (command.type === 'open') {
    const mirror = new Mirror(command, () => colours)
    mirrors.set(mirrorId, { mirror, parkTimer: setTimeout(() => mirror.park(), PARK_AFTER_MS) })
    return {}
  }
  const entry = mirrors.get(mirrorId)
  if (!entry) throw new Error('The terminal is not open.')
  if (command.type === 'close') {
    clearTimeout(entry.parkTimer)
    entry.mirror.dispose()
    mirrors.delete(mirrorId)
    return {}
  }
  entry.parkTimer.refresh()
  return entry.mirror.run(command)
}

parentPort?.on('message', (request: WorkerRequest) => {
  if ('colours' in request) {
    colours = request.colours
    return
  }
  let outcome: Outcome
  try {
    outcome = run(request.mirrorId, request.command)
  } catch (error) {
    outcome = { error: messageOf(error) }
  }
  parentPort?.postMessage({ mirrorId: request.mirrorId, outcome } satisfies WorkerResponse)
})
