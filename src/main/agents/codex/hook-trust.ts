import { createHash } from 'node:crypto'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import { findProgram } from '../../platform/programs'
import type { AttachRequest } from '../descriptor'
import { parseJson, textOrEmpty, writeIfChanged } from '../kit/files'
import { type HookHashes, probeHookHashes } from './hook-probe'

const CacheEntry = z.object({ probedAt: z.number(), hashes: z.record(z.string(), z.string()) })

/** Behind `npx` or a version manager, Codex can change while the program's file does not. */
const CACHE_LIFETIME_MS = 24 * 60 * 60 * 1000

let lastProbe: Promise<unknown> = Promise.resolve()

/** Changes when the program is replaced. npm gives all files one mtime, so this uses ctime. */
function identityOf({ program, cwd, env }: AttachRequest): unknown[] {
  return program.map((word) => {
    const file = /[\\/]/.test(word) ? resolve(cwd, word) : findProgram(word, env, cwd)
    const stats = file && statSync(file, { throwIfNoEntry: false })
    return stats ? [realpathSync(file), stats.size, stats.ctimeMs] : word
  })
}

function readCache(file: string): HookHashes | null {
  const entry = parseJson(textOrEmpty(file), CacheEntry)
  return entry && Math.abs(Date.now() - entry.probedAt) < CACHE_LIFETIME_MS ? entry.hashes : null
}

/** In an empty store the probe can neither change the user's, nor trip over its config. */
async function probeInScratchStore(request: AttachRequest, args: string[]): Promise<HookHashes> {
  mkdirSync(request.folder, { recursive: true, mode: 0o700 })
  const store = mkdtempSync(join(request.folder, 'probe-'))
  try {
    return await probeHookHashes({ ...request, args, env: { ...request.env, CODEX_HOME: store } })
  } finally {
    rmSync(store, { recursive: true, force: true, maxRetries: 5 })
  }
}

/** A restore of many panes makes one probe: the others queue, and then find its answer. */
export async function hookHashes(request: AttachRequest, hookArgs: string[]): Promise<HookHashes> {
  const key = createHash('sha256').update(JSON.stringify([identityOf(request), hookArgs]))
  const file = join(request.folder, `trust-${key.digest('hex').slice(0, 16)}.json`)
  const probeUnlessCached = async (): Promise<HookHashes> => {
    const cached = readCache(file)
    if (cached) return cached
    const hashes = await probeInScratchStore(request, hookArgs)
    writeIfChanged(file, JSON.stringify({ probedAt: Date.now(), hashes }))
    return hashes
  }
  const cached = readCache(file)
  if (cached) return cached
  const probe = lastProbe.then(probeUnlessCached, probeUnlessCached)
  lastProbe = probe
  return probe
}
