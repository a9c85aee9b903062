import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { returnFreedMemory } from '../../../platform/freed-memory'

/** By then V8 has swept what was collected here, and has cleared up the host's own thread. */
const AT_REST_MS = 20_000

let atRest: NodeJS.Timeout | undefined

function collect(options?: object): void {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')(options)
}

/** An idle worker allocates nothing, so V8 would never get round to freeing what was parked. */
export function collectGarbage(): void {
  collect()
  clearTimeout(atRest)
  atRest = setTimeout(() => {
    // This kind also shrinks the heap.
    collect({ type: 'major', execution: 'sync', flavor: 'last-resort' })
    returnFreedMemory()
  }, AT_REST_MS).unref()
}
