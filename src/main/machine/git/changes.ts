// What a workspace has changed since its base: commits, edits and new files together.
import { lstat, readFile } from 'node:fs/promises'
import { devNull } from 'node:os'
import { join } from 'node:path'
import type { ChangedFile, GitChanges } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import { baseSetting, type Checkout, commitOf, failureOf, type Git } from './git'

const MAX_FILES = 2000
const MAX_DIFF_BYTES = 1024 * 1024
/** A new file's lines are counted by reading the file, at every poll. */
const MAX_COUNTED_NEW_FILES = 200
const PLAIN_DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--find-renames']
const KINDS: Record<string, ChangedFile['kind']> = { A: 'added', D: 'deleted', R: 'renamed' }

/** The repository's main branch, or null if that is the branch that is checked out. */
async function mainBranchOf({ git, branch }: Checkout): Promise<string | null> {
  const remote = await git.answer('symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD')
  const names = [remote?.replace(/^origin\//, ''), 'main', 'master'].filter(
    (name) => name !== undefined,
  )
  if (branch && names.includes(branch)) return null
  const refs = names.map((name) => `refs/heads/${name}`)
  return remote ?? git.answer('for-each-ref', '--count=1', '--format=%(refname:short)', ...refs)
}

/** What changes are measured from: a task's own base, else the main branch, else the last commit. */
async function baseOf(checkout: Checkout): Promise<{ name: string; commit: string }> {
  const { git, branch } = checkout
  const head = await commitOf(git, 'HEAD')
  if (!head) {
    // Before the first commit, everything is new.
    const emptyTree = await git.output(['hash-object', '-t', 'tree', '--stdin'])
    return { name: 'HEAD', commit: emptyTree.trim() }
  }
  const ofTask = branch && (await git.answer('config', baseSetting(branch)))
  const name = ofTask || (await mainBranchOf(checkout))
  // The base may have been deleted since, or share no commit with this branch.
  const tip = name && (await commitOf(git, name))
  const commit = tip && (await git.answer('merge-base', tip, head))
  return name && commit ? { name, commit } : { name: 'HEAD', commit: head }
}

/** Reads `--raw --numstat -z`: each file's status and paths, and then each file's counts. */
function parseChanges(fields: string[]): ChangedFile[] {
  const files: ChangedFile[] = []
  let at = 0
  while (fields[at]?.startsWith(':')) {
    const letter = fields[at++]?.split(' ')[4]?.[0] ?? 'M'
    const from = letter === 'R' ? (fields[at++] ?? null) : null
    files.push({ path: fields[at++] ?? '', from, kind: KINDS[letter] ?? 'modified', lines: null })
  }
  for (const file of files) {
    const [added = '-', removed] = fields[at]?.split('\t') ?? []
    if (added !== '-') file.lines = { added: Number(added), removed: Number(removed) }
    at += file.from === null ? 1 : 3
  }
  return files
}

async function linesOfNewFile(file: string): Promise<ChangedFile['lines']> {
  const stats = await lstat(file).catch(() => null)
  const bytes =
    stats?.isFile() && stats.size <= MAX_DIFF_BYTES && (await readFile(file).catch(() => null))
  if (!bytes || bytes.includes(0)) return null
  return { added: bytes.toString('latin1').match(/\n|[^\n]$/g)?.length ?? 0, removed: 0 }
}

export async function listChanges(checkout: Checkout): Promise<GitChanges> {
  const { git, root, branch, isWorktree } = checkout
  const base = await baseOf(checkout)
  const tracked = parseChanges(
    await git.fields(...PLAIN_DIFF, '--raw', '--numstat', '-z', base.commit, '--'),
  )
  const names = await git.fields('ls-files', '--others', '--exclude-standard', '-z')
  const untracked = names.slice(0, MAX_FILES).map(
    async (path, at): Promise<ChangedFile> => ({
      path,
      from: null,
      kind: 'added',
      lines: at < MAX_COUNTED_NEW_FILES ? await linesOfNewFile(join(root, path)) : null,
    }),
  )
  const files = [...tracked, ...(await Promise.all(untracked))]
    .slice(0, MAX_FILES)
    .sort((a, b) => (a.path < b.path ? -1 : 1))
  return {
    root,
    branch,
    base: base.name,
    isWorktree,
    files,
    truncated: tracked.length + names.length > MAX_FILES,
  }
}

async function patchOfNewFile(git: Git, path: string): Promise<string> {
  const args = [...PLAIN_DIFF, '--no-index', '--', devNull, path]
  const output = await git.run(args)
  // Here status 1 means either that the files differ, or that one of them cannot be read.
  if (output.status === 0 || (output.status === 1 && output.stdout)) return output.stdout
  throw failureOf(args, output)
}

/** One file's patch. */
export async function diffOf(
  checkout: Checkout,
  path: string,
  from: string | null,
): Promise<string> {
  const { git } = checkout
  const isNew = (
    await git.fields('ls-files', '--others', '--exclude-standard', '-z', '--', path)
  ).includes(path)
  const paths = from ? [path, from] : [path]
  const patch = isNew
    ? await patchOfNewFile(git, path)
    : await git.output([...PLAIN_DIFF, (await baseOf(checkout)).commit, '--', ...paths])
  if (patch.length > MAX_DIFF_BYTES)
    throw new HostError('failed', 'Its diff is over 1 MiB, which is too large to show.')
  return patch
}
