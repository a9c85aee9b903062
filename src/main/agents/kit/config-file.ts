// Edits to a config file that is the user's.

import { isUtf8 } from 'node:buffer'
import { accessSync, constants, lstatSync, readFileSync, realpathSync } from 'node:fs'
import { messageOf } from '../../../shared/protocol/messages'
import { unlessMissing, writeIfChanged } from './files'

/** Names the file in the error, with the way out. */
export function inConfig<T>(config: string, work: (text: string) => T): T {
  try {
    const bytes = unlessMissing(() => readFileSync(config)) ?? Buffer.alloc(0)
    if (!isUtf8(bytes)) throw new Error('it is not UTF-8')
    return work(bytes.toString('utf8'))
  } catch (error) {
    throw new Error(`${config} was left as it is: ${messageOf(error)}. Fix it and try again.`)
  }
}

/** Writes through a symlink, and never replaces a file that the user has made read-only. */
export function writeConfig(config: string, text: string): void {
  const exists = lstatSync(config, { throwIfNoEntry: false }) !== undefined
  if (exists) accessSync(config, constants.W_OK)
  writeIfChanged(exists ? realpathSync(config) : config, text)
}
