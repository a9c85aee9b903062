// Makes a commit of the working tree, and changes nothing else. It is `HEAD` plus what `git status`
// names, so it costs one look at the tree, and writes no index of the whole repository.
// Paths here are bytes, one to a character, since a file's name need not be UTF-8.
import { constants } from 'node:fs'
import { access, lstat, mkdtemp, rm } from 'node:fs/promises'
import { devNull, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { SkippedFile } from '../../../shared/protocol/git'
import { CHECKPOINT_FILE_MIB } from '../../../shared/protocol/git-limits'
import { HostError } from '../../../shared/protocol/messages'
import type { Checkout } from './git'
import { syncNewObjects, syncRef } from './object-sync'

const MIB = 1024 * 1024
/** Past these, the tree most likely has a build's output or its packages, which should be ignored. */
const LIMITS = { files: 10_000, mib: 256 }
const [NO_FILE, SUBMODULE] = ['000000', '160000']

/** No hook runs, nothing is written beside the real index, and git 2.36 and later sync what they write. */
const SETTINGS = {
  'core.hooksPath': devNull,
  'core.splitIndex': 'false',
  'core.untrackedCache': 'false',
  'core.sparseCheckout': 'false',
  'core.safecrlf': 'false',
  'core.fsync': 'objects,derived-metadata,reference',
}
export const APART = {
  GIT_CONFIG_COUNT: String(Object.keys(SETTINGS).length),
  ...Object.fromEntries(
    Object.entries(SETTINGS).flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ]),
  ),
}

/** How the working tree differs from `HEAD`. Its blobs are in the object store. */
export interface WorkingTree {
  /** Null before the first commit. */
  head: string | null
  removed: string[]
  entries: { mode: string; blob: string; path: string }[]
  skipped: SkippedFile[]
}

interface Status {
  head: string | null
  removed: string[]
  /** Each with its entry in the real index, from which git tells a file's mode and line endings. */
  present: Map<string, string | null>
  nested: string[]
}

/** Reads `git status --porcelain=v2 -z --branch --no-renames`. */
function parseStatus(output: string): Status {
  const status: Status = { head: null, removed: [], present: new Map(), nested: [] }
  for (const entry of output.split('\0')) {
    const words = entry.split(' ')
    const [kind, name, submodule = ''] = words
    if (kind === '#' && name === 'branch.oid' && submodule !== '(initial)') status.head = submodule
    else if (kind === '?' && entry.endsWith('/')) status.nested.push(entry.slice(2, -1))
    else if (kind === '?') status.present.set(entry.slice(2), null)
    else if (kind === '1' || kind === 'u') {
      // An unmerged entry has three stages where an ordinary one has two. The second is ours.
      const [inTree, blob, pathAt] =
        kind === '1' ? [words[5], words[7], 8] : [words[6], words[8], 10]
      const path = words.slice(pathAt).join(' ')
      const isStaged = words[4] !== NO_FILE && !/^0+$/.test(blob ?? '')
      if (inTree === NO_FILE) status.removed.push(path)
      else status.present.set(path, isStaged ? `${words[4]} ${blob}\t${path}\0` : null)
      if (inTree === SUBMODULE && /[MU]/.test(submodule)) status.nested.push(path)
    }
  }
  return status
}

function fileAt(root: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')])
}

/** The file's size, or why it is left out. A file that has just gone counts as empty. */
async function weigh(file: Buffer): Promise<number | SkippedFile['why']> {
  const stats = await lstat(file).catch(() => null)
  if (!stats || stats.isSymbolicLink() || stats.isDirectory()) return 0
  if (stats.size > CHECKPOINT_FILE_MIB * MIB) return 'too-large'
  const isReadable =
    stats.isFile() &&
    (await access(file, constants.R_OK).then(
      () => true,
      () => false,
    ))
  return isReadable ? stats.size : 'unreadable'
}

/** Has git hash the files as `git add` would, in an index that holds nothing else. */
async function hashFiles(
  { git }: Checkout,
  files: Status['present'],
): Promise<WorkingTree['entries']> {
  if (files.size === 0) return []
  const folder = await mkdtemp(join(tmpdir(), 'reprise-index-'))
  const variables = { ...APART, GIT_INDEX_FILE: join(folder, 'index') }
  const run = (args: string[], input = ''): Promise<string> =>
    git.output(args, { variables, input, encoding: 'latin1' })
  try {
    const staged = [...files.values()].join('')
    if (staged) await run(['update-index', '-z', '--index-info'], staged)
    await run(
      ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'],
      `${[...files.keys()].join('\0')}\0`,
    )
    return (await run(['ls-files', '--stage', '-z'])).split('\0').flatMap((entry) => {
      const [, mode, blob = '', path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? []
      return mode ? { mode, blob, path } : []
    })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

export async function readWorkingTree(checkout: Checkout): Promise<WorkingTree> {
  const { git, root } = checkout
  const flags = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames']
  const everything = ['--untracked-files=all', '--ignore-submodules=none']
  const { head, removed, present, nested } = parseStatus(
    await git.output(['status', ...flags, ...everything], { encoding: 'latin1' }),
  )
  const tooMuch = (what: string): HostError =>
    new HostError(
      'failed',
      `The working tree has over ${what} that are neither committed nor ignored.`,
    )
  if (present.size > LIMITS.files) throw tooMuch(`${LIMITS.files.toLocaleString('en')} files`)

  const skipped = nested.map((path): SkippedFile => ({ path, why: 'own-repository' }))
  let bytes = 0
  const weighOne = async (path: string): Promise<void> => {
    const weight = await weigh(fileAt(root, path))
    if (typeof weight === 'number') bytes += weight
    else if (present.delete(path)) skipped.push({ path, why: weight })
  }
  await Promise.all([...present.keys()].map(weighOne))
  if (bytes > LIMITS.mib * MIB) throw tooMuch(`${LIMITS.mib} MiB of changes`)

  const entries = await hashFiles(checkout, present)
  const hashed = new Set(entries.map(({ path }) => path))
  return {
    ...{ head, entries },
    removed: [...removed, ...[...present.keys()].filter((path) => !hashed.has(path))],
    skipped: skipped.map(({ path, why }) => ({
      path: Buffer.from(path, 'latin1').toString(),
      why,
    })),
  }
}

/** Whether a file that `tree` names, or the checkout's `HEAD`, has changed at or after that time. */
export async function hasChangedSince(
  { root, gitDir }: Checkout,
  tree: WorkingTree,
  time: number,
): Promise<boolean> {
  const changedAt = async (path: string): Promise<number> => {
    const stats = await lstat(fileAt(root, path)).catch(() => null)
    // Removing a file changes its folder.
    return stats?.ctimeMs ?? (path === '.' ? Infinity : changedAt(dirname(path)))
  }
  const moved = lstat(join(gitDir, 'logs', 'HEAD')).then(
    ({ ctimeMs }) => ctimeMs,
    () => 0,
  )
  const paths = [...tree.removed, ...tree.entries.map(({ path }) => path)]
  return (await Promise.all([moved, ...paths.map(changedAt)])).some((at) => at >= time)
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`
}

/** Points `ref` at a new commit of the tree, whose parent is `HEAD`, and has both on the disk. */
export async function commitWorkingTree(
  checkout: Checkout,
  tree: WorkingTree,
  ref: string,
  message: string,
): Promise<string> {
  const { head, removed, entries } = tree
  const text = Buffer.from(message).toString('latin1')
  const commands = [
    ...[`commit ${ref}`, 'mark :1'],
    `committer Reprise <reprise@localhost> ${Math.floor(Date.now() / 1000)} +0000`,
    ...[`data ${text.length}`, text, ...(head ? [`from ${head}`] : [])],
    ...removed.map((path) => `D ${quoted(path)}`),
    ...entries.map(({ mode, blob, path }) => `M ${mode} ${blob} ${quoted(path)}`),
    ...['', 'get-mark :1', 'done', ''],
  ]
  // First the objects, or a power cut could leave a ref to nothing, which breaks every fetch.
  await syncNewObjects(checkout)
  const commit = await checkout.git.output(['fast-import', '--quiet', '--force', '--done'], {
    variables: APART,
    input: commands.join('\n'),
    encoding: 'latin1',
  })
  await syncRef(checkout, ref)
  return commit.trim()
}

/** Deletes refs, and runs no hook. */
export async function deleteRefs({ git }: Pick<Checkout, 'git'>, refs: string[]): Promise<void> {
  if (refs.length === 0) return
  const input = refs.map((ref) => `delete ${ref}\n`).join('')
  await git.output(['update-ref', '--stdin'], { variables: APART, input })
}

/** Gives a clean checkout the files of a commit, as changes that are not staged. */
export async function spreadCommit({ git }: Checkout, commit: string): Promise<void> {
  await git.act(['read-tree', '-u', '--reset', commit])
  await git.act(['reset', '--quiet'])
}
