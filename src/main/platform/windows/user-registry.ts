// Values under HKEY_CURRENT_USER. Not through reg.exe, which prints in the console's code page.
import { call } from './system-calls'

export interface UserRegistry {
  /** Null when there is no such value. Text is UTF-16, and ends with a zero. */
  read(key: string, name: string): Buffer | null
  writeText(key: string, name: string, text: string): void
  /** A value that is not there is no failure. */
  remove(key: string, name: string): void
}

/** 0x80000001, with its sign extended to the size of a pointer. */
const HKEY_CURRENT_USER = -0x7fffffff
const REG_SZ = 1
const RRF_RT_ANY = 0xffff
const ERROR_FILE_NOT_FOUND = 2
const MAX_VALUE_BYTES = 65_536

function requireSuccess(status: number, key: string): void {
  if (status !== 0) throw new Error(`Windows gave error ${status} for HKCU\\${key}`)
}

export const userRegistry: UserRegistry = {
  read(key, name) {
    const data = Buffer.alloc(MAX_VALUE_BYTES)
    const size = Buffer.alloc(4)
    size.writeUInt32LE(data.length)
    const status = call('RegGetValueW', HKEY_CURRENT_USER, key, name, RRF_RT_ANY, null, data, size)
    if (status === ERROR_FILE_NOT_FOUND) return null
    requireSuccess(status, key)
    return data.subarray(0, size.readUInt32LE())
  },
  writeText(key, name, text) {
    const data = Buffer.from(`${text}\0`, 'utf16le')
    const status = call('RegSetKeyValueW', HKEY_CURRENT_USER, key, name, REG_SZ, data, data.length)
    requireSuccess(status, key)
  },
  remove(key, name) {
    const status = call('RegDeleteKeyValueW', HKEY_CURRENT_USER, key, name)
    if (status !== ERROR_FILE_NOT_FOUND) requireSuccess(status, key)
  },
}
