// The client's half of the installer. The remote's is `resources/host/remote/installer.sh`.
// What a remote answers only ever chooses among fixed steps; it never becomes a path or a command.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { quoteForSh } from '../../platform/programs'
import { LinkError, type LinkRequest } from '../link-contract'
import { RemoteFailure, type ShellSession } from '../shell/session'
import { PLATFORMS, type Platform, readBundle, sha256 } from './bundle'
import { fetchNodeBuild } from './node-build'

/** Unpacking says nothing while it works, and a home on NFS can be slow. */
const UNPACK_LIMIT_MS = 60_000
/** Finding Node may wait 8 seconds for a login shell. */
const FIND_NODE_LIMIT_MS = 20_000
/** A host that is starting may first have to wait for one that is stopping. */
const START_LIMIT_MS = 180_000

interface Upload {
  label: string
  step: string
  folder: string
  archive: Buffer
}

function call(session: ShellSession, ...words: string[]): void {
  session.send(`${words.map(quoteForSh).join(' ')}\n`)
}

async function probePlatform(session: ShellSession, bundleDir: string): Promise<Platform> {
  for (const script of ['machine.sh', 'installer.sh']) {
    session.send(await readFile(join(bundleDir, 'resources', 'remote', script)))
  }
  call(session, 'rp_probe')
  const { text } = await session.expect(['platform', 'unsupported'])
  const platform = PLATFORMS.find((known) => known === text)
  if (platform) return platform
  const supported = 'Reprise runs on Linux with glibc and on macOS, on x64 or arm64.'
  throw new LinkError('lasting', `The remote is ${text}, which is not supported. ${supported}`)
}

async function upload(
  session: ShellSession,
  { label, step, folder, archive }: Upload,
  progress: LinkRequest['progress'],
): Promise<void> {
  progress({ label, fraction: 0 })
  call(session, step, `${archive.length}`, sha256(archive), folder)
  // The shell reads ahead, so bytes that were sent with the command would be lost to the step.
  await session.expect(['send'])
  session.send(archive)
  let received = 0
  await session.expect(['stored'], {
    isProgress({ word, text }) {
      const size = Math.min(Number(text), archive.length)
      if (word !== 'received' || !(size > received)) return false
      received = size
      progress({ label, fraction: received / archive.length })
      return true
    },
  })
  progress({ label, fraction: 1 })
  await session.expect(['installed'], { silenceLimitMs: UNPACK_LIMIT_MS })
}

async function ensureNode(
  session: ShellSession,
  request: LinkRequest,
  platform: Platform,
): Promise<void> {
  call(session, 'rp_probe_node')
  const { word, text } = await session.expect(['node', 'unfit'], {
    silenceLimitMs: FIND_NODE_LIMIT_MS,
  })
  if (word === 'unfit') {
    const fitting = 'Ubuntu 22.04, Debian 12, RHEL 9 and later systems have what it needs.'
    throw new LinkError('lasting', `The remote ${text}. ${fitting} Nothing was uploaded.`)
  }
  if (text === 'found') return
  const build = await fetchNodeBuild(platform, { ...request, signal: session.signal })
  const what = { label: 'Uploading Node', step: 'rp_install_node', ...build }
  await upload(session, what, request.progress)
}

async function ensureBundle(
  session: ShellSession,
  request: LinkRequest,
  platform: Platform,
): Promise<void> {
  const { name, rank, pack } = await readBundle(request.bundleDir, platform)
  call(session, 'rp_probe_bundle', rank, name)
  const { text } = await session.expect(['bundle'])
  if (text === 'superseded') return
  if (text !== 'found') {
    const what = { label: 'Uploading Reprise', step: 'rp_install_bundle', folder: name }
    await upload(session, { ...what, archive: await pack() }, request.progress)
  }
  call(session, 'rp_select', rank, name)
  await session.expect(['selected'])
}

function explainFailure({ message }: RemoteFailure, what: string): LinkError {
  const isFull = /No space left|quota exceeded|ENOSPC|EDQUOT|disk is full/i.test(message)
  const cause = isFull ? ': its disk is full. Free some space there and connect again.' : '.'
  return new LinkError('lasting', `${what} on the remote${cause}\n${message}`)
}

/** When this resolves, the session carries the host's protocol. */
export async function installAndAttach(session: ShellSession, request: LinkRequest): Promise<void> {
  let failed = 'Reprise could not be installed'
  try {
    request.progress({ label: 'Checking the remote', fraction: null })
    const platform = await probePlatform(session, request.bundleDir)
    await ensureNode(session, request, platform)
    await ensureBundle(session, request, platform)

    failed = 'The host could not start'
    request.progress({ label: 'Starting the host', fraction: null })
    call(session, 'rp_attach')
    const deadline = performance.now() + START_LIMIT_MS
    await session.expect(['ready'], { isProgress: () => performance.now() < deadline })
  } catch (error) {
    throw error instanceof RemoteFailure ? explainFailure(error, failed) : error
  }
}
