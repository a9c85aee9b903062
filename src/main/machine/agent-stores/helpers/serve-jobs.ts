// The worker thread's side of a helper process.
import { parentPort } from 'node:worker_threads'
import { HostError, messageOf } from '../../../../shared/protocol/messages'
import type { HelperMessage, JobRequest, JobTable } from './messages'

export function tellHost(message: HelperMessage): void {
  parentPort?.postMessage(message)
}

export function serveJobs<Jobs extends JobTable<Jobs>>(jobs: Jobs): void {
  parentPort?.on('message', async ({ id, job, params }: JobRequest) => {
    try {
      tellHost({ kind: 'result', id, value: await jobs[job as keyof Jobs](params as never) })
    } catch (error) {
      const code = error instanceof HostError ? error.code : 'failed'
      tellHost({ kind: 'failure', id, code, message: messageOf(error) })
    }
  })
  tellHost({ kind: 'ready' })
}
