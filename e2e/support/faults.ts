// Faults inside a real host, which a test sets off by writing a file.
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from './files'
import type { Reprise } from './reprise'

const PRELOAD = `
const { readFileSync, rmSync, existsSync } = require('node:fs')
const { basename, join } = require('node:path')
const { isMainThread } = require('node:worker_threads')
const RealDate = Date
const offset = () => Number(readFileSync(join(__dirname, 'clock'), 'utf8'))
globalThis.Date = class extends RealDate {
  constructor(...args) { super(...(args.length > 0 ? args : [Date.now()])) }
  static now() { return RealDate.now() + offset() }
}
if (!isMainThread) setInterval(() => {
  const order = join(__dirname, basename(process.argv[1], '.cjs'))
  if (!existsSync(order)) return
  rmSync(order)
  throw new Error('a test crashed it')
}, 20).unref()
`

/** Call it before the host starts. */
export function useFaults({ machine, env }: Reprise) {
  const file = (name: string): string => join(machine.root, 'faults', name)
  const setClock = (offsetMs: number): void =>
    renameSync(writeFile(file('next-clock'), String(offsetMs)), file('clock'))
  setClock(0)
  env.NODE_OPTIONS = `--require ${writeFile(file('preload.cjs'), PRELOAD)}`
  return {
    /** Moves the wall clock alone, as a time server or a user does. */
    setClock,
    /** @returns a file that is there until the worker has crashed */
    crash: (worker: 'mirror-worker' | 'history-worker'): string => writeFile(file(worker), ''),
  }
}
