// The two sides of a diff, and each file as either side has it.
import { createHash } from 'node:crypto'
import { lstat, readFile, readlink } from 'node:fs/promises'
import { join } from 'node:path'
import type { Range, Side } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import { Branches } from './branches'
import { type Checkout, commitOf, emptyTreeOf, type Git } from './git'

/** Whatever the user's config says, a patch has three lines of context, and paths that `apply` takes. */
export const PLAIN_DIFF = [
  ...[
    'diff',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    '--find-renames',
    '--submodule=short',
  ],
  ...['--src-prefix=a/', '--dst-prefix=b/', '--inter-hunk-context=0'],
]
const MAX_CONTENT_MIB = 8

export interface Comparison {
  /** What the old side is called. */
  name: string
  from: string
  /** Null for the working tree. */
  to: string | null
}

export function revisionsOf({ from, to }: Comparison): string[] {
  return to ? [from, to] : [from]
}

export async function comparisonOf({ git, branch }: Checkout, range?: Range): Promise<Comparison> {
  if (typeof range === 'object') return { name: range.from, ...range }
  const [head, base] = await Promise.all([
    commitOf(git, 'HEAD'),
    range ? null : Branches.of(git).then((branches) => branches.baseOf(branch)),
  ])
  // Before the first commit, everything is new.
  if (!head) return { name: 'HEAD', from: await emptyTreeOf(git), to: null }
  // The base may share no commit with this branch.
  const fork = base && (await git.answer('merge-base', base.commit, head))
  return base && fork
    ? { name: base.name, from: fork, to: null }
    : { name: 'HEAD', from: head, to: null }
}

export function newFiles(git: Git, ...paths: string[]): Promise<string[]> {
  return git.fields('ls-files', '--others', '--exclude-standard', '-z', '--', ...paths)
}

export function digestOf(...parts: unknown[]): string {
  return createHash('sha1').update(JSON.stringify(parts)).digest('base64url').slice(0, 16)
}

/** Changes when the file in the working tree does. */
export async function stampOfFile(root: string, path: string): Promise<string> {
  const stats = await lstat(join(root, path)).catch(() => null)
  return stats ? `${stats.mode} ${stats.size} ${stats.mtimeMs}` : 'absent'
}

function requireSize(path: string, size: number): void {
  if (size > MAX_CONTENT_MIB * 1024 * 1024)
    throw new HostError(
      'failed',
      `${path} is over ${MAX_CONTENT_MIB} MiB, which is too large to show.`,
    )
}

/** Only a file that git lists is read, so an ignored `.env`, or a path that leads outside, is not. */
async function inWorkingTree({ git, root }: Checkout, path: string): Promise<Buffer | null> {
  const listed = await git.fields(
    'ls-files',
    '--cached',
    '--others',
    '--exclude-standard',
    '-z',
    '--',
    path,
  )
  const file = join(root, path)
  const stats = listed.includes(path) ? await lstat(file).catch(() => null) : null
  if (stats?.isSymbolicLink()) return readlink(file, 'buffer')
  if (!stats?.isFile()) return null
  requireSize(path, stats.size)
  return readFile(file)
}

async function inCommit(git: Git, commit: string, path: string): Promise<Buffer | null> {
  const [entry = ''] = await git.fields('ls-tree', '--long', '-z', commit, '--', path)
  const [, kind, blob = '', size] = entry.split(/\s+/)
  if (kind !== 'blob') return null
  requireSize(path, Number(size))
  return Buffer.from(await git.output(['cat-file', 'blob', blob], { encoding: 'latin1' }), 'latin1')
}

/** Null where that side has no such file. */
export function contentOf(
  checkout: Checkout,
  comparison: Pick<Comparison, 'from' | 'to'>,
  side: Side,
  path: string,
): Promise<Buffer | null> {
  const commit = side === 'old' ? comparison.from : comparison.to
  return commit ? inCommit(checkout.git, commit, path) : inWorkingTree(checkout, path)
}
