// What a client may do with this machine's files: browse folders, and leave a file for a pane.
import { mkdir, open, readdir, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { FolderListing, Params } from '../../../shared/protocol/methods'
import { MAX_UPLOAD_BYTES } from '../../../shared/protocol/uploads'
import { requireFolder } from '../../platform/folders'
import { pathsAnswer } from '../../platform/path-probe'

const MOST_FOLDERS = 5000
const UPLOADS_KEPT_MS = 7 * 24 * 60 * 60 * 1000

export async function listFolder(wanted = '~'): Promise<FolderListing> {
  const path = await requireFolder(wanted)
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new HostError('failed', `${path} cannot be listed: ${messageOf(error)}`)
  })
  const links = entries.filter((entry) => entry.isSymbolicLink())
  // If a link leads to a dead mount, all links are offered: opening one says what is wrong with it.
  const canFollowLinks = await pathsAnswer(links.map(({ name }) => join(path, name)))
  const leadsToFolder = async (name: string): Promise<boolean> =>
    !canFollowLinks ||
    stat(join(path, name)).then(
      (found) => found.isDirectory(),
      () => false,
    )
  const areFolders = await Promise.all(
    entries.map((entry) =>
      entry.isSymbolicLink() ? leadsToFolder(entry.name) : entry.isDirectory(),
    ),
  )
  const names = entries.filter((_, index) => areFolders[index]).map(({ name }) => name)
  names.sort(new Intl.Collator(undefined, { numeric: true }).compare)
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    folders: names.slice(0, MOST_FOLDERS),
    truncated: names.length > MOST_FOLDERS,
  }
}

async function pruneUploads(uploads: string): Promise<void> {
  for (const name of await readdir(uploads)) {
    const { mtimeMs } = await stat(join(uploads, name))
    if (Date.now() - mtimeMs > UPLOADS_KEPT_MS) await rm(join(uploads, name), { recursive: true })
  }
}

/** The name ends up typed into a terminal, so it keeps no separators or control characters. */
function safeName(name: string): string {
  return name.replace(/[\p{Cc}\\/:*?"<>|]|^\.+$/gu, '_')
}

export async function receivePiece(
  uploads: string,
  piece: Omit<Params<'file.upload'>, 'pane'>,
): Promise<{ path: string }> {
  const { uploadId, name, size, offset } = piece
  const bytes = Buffer.from(piece.base64, 'base64')
  if (Math.max(size, offset + bytes.length) > MAX_UPLOAD_BYTES) {
    throw new HostError(
      'invalid',
      `${name} is over the limit of ${MAX_UPLOAD_BYTES / 2 ** 20} MiB.`,
    )
  }
  const folder = join(uploads, uploadId)
  const path = join(folder, safeName(name))
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    if (offset === 0) await pruneUploads(uploads).catch(() => {})
    const file = await open(path, offset === 0 ? 'w' : 'a', 0o600)
    try {
      if ((await file.stat()).size !== offset) throw new Error('an earlier piece is missing')
      await file.appendFile(bytes)
    } finally {
      await file.close()
    }
  } catch (error) {
    await rm(folder, { recursive: true, force: true })
    throw new HostError('failed', `${name} could not be stored: ${messageOf(error)}`)
  }
  return { path }
}
