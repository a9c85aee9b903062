// Node's own compile cache is written only at a clean exit, which a reboot may not give, and lacks
// every function that is compiled at its first call. This one is taken once the app is running.
import { readFileSync } from 'node:fs'
import { createRequire, Module } from 'node:module'
import { dirname } from 'node:path'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'
import { writePrivateFile } from '../base/files'

const AFTER_START_MS = 2500
const CHECKSUM_BYTES = 4

/** V8 checks only the length of the source, and trusts the cached bytes. */
function checksumOf(code: Buffer, sourceStamp: string): number {
  return crc32(code, crc32(sourceStamp))
}

function readCache(cacheFile: string, sourceStamp: string): Buffer | undefined {
  try {
    const saved = readFileSync(cacheFile)
    const code = saved.subarray(CHECKSUM_BYTES)
    return saved.readUInt32BE() === checksumOf(code, sourceStamp) ? code : undefined
  } catch {
    return undefined
  }
}

function writeCache(cacheFile: string, sourceStamp: string, code: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  checksum.writeUInt32BE(checksumOf(code, sourceStamp))
  try {
    writePrivateFile(cacheFile, Buffer.concat([checksum, code]))
  } catch {
    // The next start is a little slower.
  }
}

/** Runs a CommonJS bundle, with the code that V8 compiled for it at an earlier start. */
export function runWithCachedCode(file: string, cacheFile: string): void {
  const source = readFileSync(file, 'utf8')
  const sourceStamp = `${crc32(source)} ${process.versions.electron}`
  const cachedData = readCache(cacheFile, sourceStamp)
  const script = new Script(Module.wrap(source), { filename: file, cachedData })
  const own = { exports: {} }
  script.runInThisContext()(own.exports, createRequire(file), own, file, dirname(file))
  if (cachedData && !script.cachedDataRejected) return
  setTimeout(
    () => writeCache(cacheFile, sourceStamp, script.createCachedData()),
    AFTER_START_MS,
  ).unref()
}
