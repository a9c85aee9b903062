import { appendFileSync, renameSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { makePrivateFolder } from './files'
import { maskSecretsIn } from './secrets'

export type Log = (message: string) => void

const MAX_BYTES = 2 * 1024 * 1024

export function createLog(file: string): Log {
  return (message) => {
    try {
      makePrivateFolder(dirname(file))
      const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0
      if (size > MAX_BYTES) renameSync(file, `${file}.1`)
      const line = `${new Date().toISOString()} ${maskSecretsIn(message)}\n`
      appendFileSync(file, line, { mode: 0o600 })
    } catch {
      // A full disk is reported by the store; losing a log line must not add to it.
    }
  }
}
