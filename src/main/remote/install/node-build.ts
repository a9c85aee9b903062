// The official build of Node, fetched on the client for a remote that has none new enough.
import { randomUUID } from 'node:crypto'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import { LinkError, type LinkRequest } from '../link-contract'
import { SILENCE_LIMIT_MS } from '../shell/session'
import { Watchdog } from '../shell/watchdog'
import { type Platform, sha256 } from './bundle'

export const NODE_VERSION = 'v22.23.3'

/** Several times the real size. */
const MAX_DOWNLOAD_BYTES = 256 * 1024 * 1024
const WAY_OUT = 'Check the nodeMirror setting, or install Node 22.14 or newer on the remote.'

export interface NodeBuild {
  /** The one folder in the archive. */
  folder: string
  archive: Buffer
}

type Source = Pick<LinkRequest, 'cacheDir' | 'nodeMirror' | 'progress' | 'signal'>

function fileOnMirror(mirror: string, file: string): URL {
  const url = URL.canParse(mirror) ? new URL(mirror) : null
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const problem = 'The mirror for Node must be an http or https address with no password in it.'
    throw new LinkError('lasting', `${problem} ${WAY_OUT}`)
  }
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${NODE_VERSION}/${file}`
  return url
}

async function download(
  url: URL,
  signal: AbortSignal,
  onProgress?: (fraction: number | null) => void,
): Promise<Buffer> {
  const failure = (kind: LinkError['kind'], cause: string): LinkError =>
    new LinkError(kind, `${url.origin}${url.pathname} could not be fetched: ${cause}. ${WAY_OUT}`)
  const stop = new AbortController()
  const watchdog = new Watchdog(() => stop.abort(failure('passing', 'it stopped answering')))
  try {
    watchdog.start(SILENCE_LIMIT_MS)
    const response = await fetch(url, { signal: AbortSignal.any([signal, stop.signal]) })
    if (!response.ok || !response.body) {
      const isBusy = response.status >= 500 || [408, 429].includes(response.status)
      throw failure(isBusy ? 'passing' : 'lasting', `status ${response.status}`)
    }
    const total = Number(response.headers.get('content-length'))
    const reader = response.body.getReader()
    const chunks: Uint8Array[] = []
    let received = 0
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      watchdog.start(SILENCE_LIMIT_MS)
      chunks.push(part.value)
      received += part.value.length
      if (received > MAX_DOWNLOAD_BYTES) throw failure('lasting', 'it is far too large')
      onProgress?.(total > 0 ? Math.min(1, Math.floor((received / total) * 100) / 100) : null)
    }
    return Buffer.concat(chunks)
  } catch (error) {
    signal.throwIfAborted()
    stop.signal.throwIfAborted()
    if (error instanceof LinkError) throw error
    throw failure('passing', messageOf((error as Error).cause ?? error))
  } finally {
    watchdog.stop()
    stop.abort()
  }
}

async function readCached(path: string): Promise<Buffer | null> {
  try {
    const archive = await readFile(path)
    return sha256(archive) === (await readFile(`${path}.sha256`, 'utf8')) ? archive : null
  } catch {
    return null
  }
}

async function writeCached(path: string, archive: Buffer, checksum: string): Promise<void> {
  const partial = `${path}.${randomUUID()}`
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    await writeFile(partial, archive)
    await rename(partial, path)
    await writeFile(`${path}.sha256`, checksum)
  } catch {
    // The install can go on; the next one downloads again.
    await rm(partial, { force: true }).catch(() => {})
  }
}

export async function fetchNodeBuild(platform: Platform, source: Source): Promise<NodeBuild> {
  const folder = `node-${NODE_VERSION}-${platform}`
  const file = `${folder}.tar.gz`
  const cachePath = join(source.cacheDir, file)
  const cached = await readCached(cachePath)
  if (cached) return { folder, archive: cached }

  let shown: number | null | undefined
  const report = (fraction: number | null): void => {
    if (fraction !== shown) source.progress({ label: 'Downloading Node', fraction })
    shown = fraction
  }
  report(null)
  const list = await download(fileOnMirror(source.nodeMirror, 'SHASUMS256.txt'), source.signal)
  const rows = list.toString().split('\n')
  const [listed] =
    rows.map((row) => row.trim().split(/\s+\*?/)).find((row) => row[1] === file) ?? []
  if (!listed) {
    throw new LinkError('lasting', `The mirror's SHASUMS256.txt does not list ${file}. ${WAY_OUT}`)
  }
  const archive = await download(fileOnMirror(source.nodeMirror, file), source.signal, report)
  const checksum = sha256(archive)
  if (checksum !== listed.toLowerCase()) {
    throw new LinkError(
      'lasting',
      `${file} does not match its checksum, and was not used. ${WAY_OUT}`,
    )
  }
  await writeCached(cachePath, archive, checksum)
  return { folder, archive }
}
