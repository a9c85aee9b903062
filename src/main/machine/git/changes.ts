// What a checkout has changed: commits, edits and new files together.
import { lstat, readFile } from 'node:fs/promises'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { BoundedMap } from '../../../shared/bounded-map'
import type { ChangedFile, GitChanges, Range } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import {
  type Comparison,
  comparisonOf,
  digestOf,
  newFiles,
  PLAIN_DIFF,
  revisionsOf,
  stampOfFile,
} from './comparison'
import { type Checkout, conflictedFiles, failureOf, operationUnderWay, repositoryOf } from './git'

export const MAX_FILES = 5000
const MAX_DIFF_BYTES = 1024 * 1024
/** Bounds the open files, and the memory, that counting new files' lines takes. */
const READ_AT_ONCE = 32
const KINDS: Record<string, ChangedFile['kind']> = { A: 'added', D: 'deleted', R: 'renamed' }
/** By git's mode. Any other mode is a file's. */
const TYPES: Record<string, ChangedFile['became']> = { '120000': 'symlink', '160000': 'submodule' }
/** A stamp has the same old side for a new file before and after `git add`. */
const NO_BLOB = /^0+$/

interface Listed extends ChangedFile {
  blobs: { old: string; new: string }
  /** Of the file in the working tree, if that has been looked at. */
  fileStamp?: string
}

/** By full path. Clients poll for changes, and a new file's lines are counted by reading it. */
const counted = new BoundedMap<string, Pick<Listed, 'fileStamp' | 'lines'>>(4 * MAX_FILES)

/** Reads `--raw --numstat -z`: each file's status and paths, and then each file's counts. */
function parseChanges(fields: string[]): Listed[] {
  const files: Listed[] = []
  let at = 0
  while (fields[at]?.startsWith(':')) {
    const [, mode = '', old = '', current = '', status = 'M'] = fields[at++]?.split(' ') ?? []
    const from = status.startsWith('R') ? (fields[at++] ?? null) : null
    const kind = KINDS[status.charAt(0)] ?? 'modified'
    const blobs = { old: old.replace(NO_BLOB, ''), new: current }
    const retyped = status === 'T' && { became: TYPES[mode] ?? 'file' }
    files.push({ path: fields[at++] ?? '', from, kind, lines: null, blobs, ...retyped })
  }
  for (const file of files) {
    const [added = '-', removed] = fields[at]?.split('\t') ?? []
    if (added !== '-') file.lines = { added: Number(added), removed: Number(removed) }
    at += file.from === null ? 1 : 3
  }
  return files
}

/** Null for a file that is binary, very large, or no plain file. */
export async function textOfNewFile(file: string): Promise<Buffer | null> {
  const stats = await lstat(file).catch(() => null)
  const bytes =
    stats?.isFile() && stats.size <= MAX_DIFF_BYTES && (await readFile(file).catch(() => null))
  return !bytes || bytes.includes(0) ? null : bytes
}

function unlisted(path: string, kind: Listed['kind']): Listed {
  return { path, from: null, kind, lines: null, blobs: { old: '', new: '' } }
}

function countLines(text: Buffer): number {
  let count = 0
  for (let at = 0; at < text.length; count++) at = text.indexOf('\n', at) + 1 || text.length
  return count
}

async function listedAsNew(root: string, path: string): Promise<Listed> {
  const [file, fileStamp] = [join(root, path), await stampOfFile(root, path)]
  let count = counted.get(file)
  if (count?.fileStamp !== fileStamp) {
    const text = await textOfNewFile(file)
    count = { fileStamp, lines: text && { added: countLines(text), removed: 0 } }
    counted.set(file, count)
  }
  return { ...unlisted(path, 'added'), ...count }
}

/** @param paths all files, if there are none */
export async function changedFiles(
  { git, root }: Checkout,
  comparison: Comparison,
  ...paths: string[]
): Promise<{ files: ChangedFile[]; truncated: boolean }> {
  const flags = ['--raw', '--no-abbrev', '--numstat', '-z']
  const [fields, untracked, conflicted] = await Promise.all([
    git.fields(...PLAIN_DIFF, ...flags, ...revisionsOf(comparison), '--', ...paths),
    comparison.to ? [] : newFiles(git, ...paths),
    comparison.to ? [] : conflictedFiles(git),
  ])
  const listed = new Map(parseChanges(fields).map((file) => [file.path, file]))
  const additions = untracked.slice(0, MAX_FILES)
  for (let at = 0; at < additions.length; at += READ_AT_ONCE) {
    const batch = additions.slice(at, at + READ_AT_ONCE).map((path) => listedAsNew(root, path))
    // After `git rm --cached`, a file is both deleted and new.
    for (const file of await Promise.all(batch)) listed.set(file.path, file)
  }
  // A file that one side deleted can be in conflict and yet the same as the old side.
  for (const path of conflicted.filter((one) => !listed.has(one)))
    listed.set(path, unlisted(path, 'modified'))

  const isConflicted = new Set(conflicted)
  const describe = async ({ blobs, fileStamp, ...file }: Listed): Promise<ChangedFile> => ({
    ...file,
    stamp: digestOf(
      file.path,
      blobs.old,
      comparison.to ? blobs.new : (fileStamp ?? (await stampOfFile(root, file.path))),
    ),
    ...(isConflicted.has(file.path) && { isConflicted: true }),
  })
  const shown = [...listed.values()].slice(0, MAX_FILES).sort((a, b) => (a.path < b.path ? -1 : 1))
  return {
    files: await Promise.all(shown.map(describe)),
    truncated: listed.size > MAX_FILES || untracked.length > MAX_FILES,
  }
}

export async function listChanges(checkout: Checkout, range?: Range): Promise<GitChanges> {
  const { root, branch, isWorktree } = checkout
  const comparison = await comparisonOf(checkout, range)
  return {
    ...{ root, repository: repositoryOf(checkout), branch, base: comparison.name, isWorktree },
    ...(await changedFiles(checkout, comparison)),
    underWay: operationUnderWay(checkout),
  }
}

/** One file's patch. */
export async function patchOf(
  { git }: Checkout,
  comparison: Comparison,
  { path, from }: Pick<ChangedFile, 'path' | 'from'>,
  encoding: 'utf8' | 'latin1' = 'utf8',
): Promise<string> {
  const isNew = !comparison.to && (await newFiles(git, path)).includes(path)
  if (isNew && path.endsWith('/'))
    throw new HostError('failed', 'It is a repository of its own, whose files are not shown.')
  const compared = isNew
    ? ['--no-index', '--', devNull, path]
    : [...revisionsOf(comparison), '--', path, ...(from ? [from] : [])]
  const args = [...PLAIN_DIFF, '--unified=3', ...compared]
  const output = await git.run(args, { encoding })
  // With `--no-index`, status 1 means either that the files differ, or that one cannot be read.
  if (output.status !== 0 && !(isNew && output.status === 1 && output.stdout))
    throw failureOf(args, output)
  if (output.stdout.length > MAX_DIFF_BYTES)
    throw new HostError('failed', 'Its diff is over 1 MiB, which is too large to show.')
  return output.stdout
}
