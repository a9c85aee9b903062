// What a checkout has changed: commits, edits and new files together.
import { lstat, readFile } from 'node:fs/promises'
import { devNull } from 'node:os'
import { join } from 'node:path'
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
/** A new file's lines are counted by reading the file, at every poll. */
const MAX_COUNTED_NEW_FILES = 200
const KINDS: Record<string, ChangedFile['kind']> = { A: 'added', D: 'deleted', R: 'renamed' }
/** A stamp has the same old side for a new file before and after `git add`. */
const NO_BLOB = /^0+$/

interface Listed extends ChangedFile {
  blobs: { old: string; new: string }
}

/** Reads `--raw --numstat -z`: each file's status and paths, and then each file's counts. */
function parseChanges(fields: string[]): Listed[] {
  const files: Listed[] = []
  let at = 0
  while (fields[at]?.startsWith(':')) {
    const [, , old = '', current = '', status = 'M'] = fields[at++]?.split(' ') ?? []
    const from = status.startsWith('R') ? (fields[at++] ?? null) : null
    const kind = KINDS[status.charAt(0)] ?? 'modified'
    const blobs = { old: old.replace(NO_BLOB, ''), new: current }
    files.push({ path: fields[at++] ?? '', from, kind, lines: null, blobs })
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

async function listedAsNew(root: string, path: string, isCounted: boolean): Promise<Listed> {
  const text = isCounted ? await textOfNewFile(join(root, path)) : null
  const added = text?.toString('latin1').match(/\n|[^\n]$/g)?.length ?? 0
  const lines = text && { added, removed: 0 }
  return { path, from: null, kind: 'added', lines, blobs: { old: '', new: '' } }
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
  const additions = untracked
    .slice(0, MAX_FILES)
    .map((path, at) => listedAsNew(root, path, at < MAX_COUNTED_NEW_FILES))
  // After `git rm --cached`, a file is both deleted and new.
  for (const file of await Promise.all(additions)) listed.set(file.path, file)
  // A file that one side deleted can be in conflict and yet the same as the old side.
  for (const path of conflicted.filter((one) => !listed.has(one)))
    listed.set(path, { ...(await listedAsNew(root, path, false)), kind: 'modified' })

  const isConflicted = new Set(conflicted)
  const describe = async ({ blobs, ...file }: Listed): Promise<ChangedFile> => ({
    ...file,
    stamp: digestOf(
      file.path,
      blobs.old,
      comparison.to ? blobs.new : await stampOfFile(root, file.path),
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
