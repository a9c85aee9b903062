// Edits to a config file that is the user's. Every byte outside the edit stays as it was.
import { isUtf8 } from 'node:buffer'
import { accessSync, constants, lstatSync, readFileSync, realpathSync } from 'node:fs'
import { messageOf } from '../../../shared/protocol/messages'
import { decodeText } from '../../base/text'
import { unlessMissing, writeIfChanged } from './files'

/** A missing file is empty. Throws for other encodings, which an edit in UTF-8 would damage. */
function readConfig(config: string): { byteOrderMark: Buffer; text: string } {
  const bytes = unlessMissing(() => readFileSync(config)) ?? Buffer.alloc(0)
  if (!isUtf8(bytes)) throw new Error('it is not UTF-8')
  const text = decodeText(bytes)
  return { byteOrderMark: bytes.subarray(0, bytes.length - Buffer.byteLength(text)), text }
}

/** Runs `work` on the config's text. Any failure is thrown with the file's name and the way out. */
export function inConfig<T>(config: string, work: (text: string) => T): T {
  try {
    return work(readConfig(config).text)
  } catch (error) {
    throw new Error(`${config} was left as it is: ${messageOf(error)}. Fix it and try again.`)
  }
}

/** Writes through a symlink, and never replaces a file that the user has made read-only. */
export function writeConfig(config: string, text: string): void {
  const exists = lstatSync(config, { throwIfNoEntry: false }) !== undefined
  if (exists) accessSync(config, constants.W_OK)
  const bytes = Buffer.concat([readConfig(config).byteOrderMark, Buffer.from(text)])
  writeIfChanged(exists ? realpathSync(config) : config, bytes)
}
