// A helper process's main thread. Jobs run on a worker thread, and this thread touches no file, so
// it still notices that the host has gone while a job is stuck in a system call.
import { Worker } from 'node:worker_threads'
import { messageOf } from '../../../../shared/protocol/messages'
import type { HelperMessage } from './messages'

/** `process.exit` would wait for a stuck worker. */
function die(): void {
  process.kill(process.pid, 'SIGKILL')
}

const [workerFile = ''] = process.argv.slice(2)
const worker = new Worker(workerFile)
let cause = 'its thread ended'

process.on('disconnect', die)
process.on('message', (request) => worker.postMessage(request))
worker.on('message', (message: HelperMessage) => process.send?.(message, () => {}))
worker.on('error', (error) => {
  cause = messageOf(error)
})
worker.on('exit', () => process.send?.({ kind: 'crashed', cause } satisfies HelperMessage, die))
if (!process.connected) die()
