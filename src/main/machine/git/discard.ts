// Takes a file's or a hunk's change out of the working tree. What was there goes into git's object
// store first, where git keeps it for two weeks by default.
import { chmod, lstat, mkdir, readlink, rm, symlink, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { type Discarded, hasSeparateHunks } from '../../../shared/protocol/git'
import { isInFolder } from '../../../shared/protocol/history'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { changedFiles, patchOf } from './changes'
import { comparisonOf, stampOfFile } from './comparison'
import type { Checkout } from './git'

type Saved = Discarded['files'][number]['was']

const MAX_FILE_MIB = 32

/** To make a folder for a file, git would delete a file or link of the folder's name. */
async function requireFoldersFor(root: string, path: string): Promise<void> {
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    const stats = await lstat(join(root, folder)).catch(() => null)
    if (stats && !stats.isDirectory())
      throw new HostError(
        'failed',
        `${folder} is no longer a folder, so ${path} cannot come back. Discard or move ${folder} first.`,
      )
  }
}

async function save({ git, root }: Checkout, path: string): Promise<Saved> {
  await requireFoldersFor(root, path)
  const file = join(root, path)
  const stats = await lstat(file).catch(() => null)
  if (!stats) return null
  const isLink = stats.isSymbolicLink()
  if (!isLink && (!stats.isFile() || stats.size > MAX_FILE_MIB * 1024 * 1024)) {
    const why = stats.isFile() ? `is over ${MAX_FILE_MIB} MiB` : 'is not a plain file'
    throw new HostError(
      'failed',
      `${path} ${why}, so it could not be brought back. Nothing was discarded.`,
    )
  }
  const blob = await git.output(
    ['hash-object', '-w', '--no-filters', ...(isLink ? ['--stdin'] : ['--', path])],
    {
      input: isLink ? await readlink(file) : '',
    },
  )
  return { blob: blob.trim(), mode: stats.mode & 0o777, isLink }
}

/** The patch with one hunk, under a header that neither renames the file nor changes its mode. */
function withOnlyHunk(patch: string, hunk: number): string {
  const [header = '', ...hunks] = patch.split(/(?<=\n)(?=@@ -)/)
  const name = /^\+\+\+ (.*)$/m.exec(header)?.[1]
  if (!name || !hunks[hunk]) throw new HostError('not-found', 'That file has no such hunk.')
  return `--- ${name.replace('b/', 'a/')}\n+++ ${name}\n${hunks[hunk]}`
}

export async function discard(
  checkout: Checkout,
  request: Omit<Params<'git.discard'>, 'cwd'>,
): Promise<Discarded> {
  const { git, root } = checkout
  const { path, range, hunk } = request
  const comparison = await comparisonOf(checkout, range)
  if (comparison.to)
    throw new HostError('invalid', 'Only changes in the working tree can be discarded.')
  const { files } = await changedFiles(
    checkout,
    comparison,
    path,
    ...(request.from ? [request.from] : []),
  )
  const file = files.find((one) => one.path === path && one.stamp === request.stamp)
  if (!file)
    throw new HostError('failed', `${path} has changed since you looked, so nothing was discarded.`)
  if (file.isConflicted)
    throw new HostError('failed', `${path} is in conflict. Resolve that, or abort the merge.`)

  const isPart = hunk !== undefined && hasSeparateHunks(file)
  const paths = file.from && !isPart ? [path, file.from] : [path]
  const saved = await Promise.all(paths.map((one) => save(checkout, one)))
  const staged = await git.output(['ls-files', '--stage', '-z', '--', ...paths])
  if (isPart) {
    const input = withOnlyHunk(await patchOf(checkout, comparison, file, 'latin1'), hunk)
    await git.output(['apply', '--reverse', '--whitespace=nowarn', '-'], {
      input,
      encoding: 'latin1',
    })
  } else {
    if (file.kind !== 'added')
      await git.output(['checkout', '--quiet', comparison.from, '--', file.from ?? path])
    if (file.kind === 'added' || file.from) await rm(join(root, path), { force: true })
  }
  // Left in the index, the change would come back with the next plain `git commit`.
  if (!(isPart && file.from)) await git.output(['reset', '--quiet', '--', ...paths])
  const described = paths.map(async (one, at) => ({
    path: one,
    was: saved[at] ?? null,
    stamp: await stampOfFile(root, one),
  }))
  return { files: await Promise.all(described), staged }
}

export async function undoDiscard(
  { git, root }: Checkout,
  { files, staged }: Discarded,
): Promise<void> {
  for (const { path, stamp, was } of files) {
    if (!isInFolder(join(root, path), join(root)))
      throw new HostError('invalid', `${path} is outside ${root}.`)
    if ((await stampOfFile(root, path)) === stamp) continue
    const fix = was ? ` "git show ${was.blob}" prints what it held.` : ''
    throw new HostError('failed', `${path} has changed since, so it was left as it is.${fix}`)
  }
  for (const { path, was } of files) {
    const file = join(root, path)
    const text = was && (await git.output(['cat-file', 'blob', was.blob], { encoding: 'latin1' }))
    await rm(file, { force: true })
    if (!was) continue
    const bytes = Buffer.from(text ?? '', 'latin1')
    await mkdir(dirname(file), { recursive: true })
    if (was.isLink) await symlink(bytes, file)
    else await writeFile(file, bytes).then(() => chmod(file, was.mode))
  }
  await git.output(['update-index', '--force-remove', '--', ...files.map(({ path }) => path)])
  await git.output(['update-index', '-z', '--index-info'], { input: staged })
}
