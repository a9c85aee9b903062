// The thread that holds the index, and does all of History's blocking work.
import { parentPort, workerData } from 'node:worker_threads'
import type { SessionKey } from '../../../shared/protocol/history'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import { lowerThreadPriority } from '../../platform/priority'
import { SessionCopies } from '../agent-stores/copies'
import { Library } from './index/library'
import type { Jobs, Shelf, WorkerPaths, WorkerReply, WorkerRequest } from './worker-link'

lowerThreadPriority()
const paths: WorkerPaths = workerData
const shelves: Record<Shelf, SessionCopies> = {
  kept: new SessionCopies(paths.kept),
  trash: new SessionCopies(paths.trash),
}
const library = new Library(paths.index, shelves.kept)

const jobs: Jobs = {
  list: (request) => library.list(request),
  find: (key) => library.find(key),
  isInStore: (key) => library.isInStore(key),
  read: (key, page) => library.read(key, page),
  copy: (shelf, key: SessionKey, title, from) => shelves[shelf].make(key, title, from),
  putBack: (shelf, key) => shelves[shelf].putBack(key),
  discard: (shelf, key) => shelves[shelf].remove(key),
  isWorking: () => library.isWorking,
  close: () => library.close(),
}

parentPort?.on('message', ({ id, job, args, setup }: WorkerRequest) => {
  const reply = (message: WorkerReply): void => parentPort?.postMessage(message)
  try {
    if (setup) library.configure(setup)
    reply({ id, value: (jobs[job] as (...args: unknown[]) => unknown)(...args) })
  } catch (error) {
    reply({
      id,
      code: error instanceof HostError ? error.code : 'failed',
      message: messageOf(error),
    })
  }
})
