// By default git syncs none of its loose objects. A checkpoint is built on those of the agent's own
// commits, so a power cut would otherwise leave it with holes.
import { lstat, open, readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { BoundedMap } from '../../../shared/bounded-map'
import { errorCode } from '../../base/files'
import type { Checkout } from './git'

/** The system has long since written out what is older. */
const UNWRITTEN_MS = 5 * 60_000
/** Some file systems keep times only to the second or two. */
const TIME_SLACK_MS = 2000
/** Git has packed it meanwhile, or the system has no such call for a folder or a read-only file. */
const NOTHING_TO_SYNC = ['ENOENT', 'ENOTDIR', 'EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP']

/** By the repository's git folder. */
const syncedAt = new BoundedMap<string, number>(100)

async function sync(path: string): Promise<void> {
  try {
    const file = await open(path, 'r')
    await file.sync().finally(() => file.close())
  } catch (error) {
    if (!NOTHING_TO_SYNC.includes(errorCode(error))) throw error
  }
}

async function changedIn(folder: string, since: number): Promise<string[]> {
  const names = await readdir(folder).catch(() => [])
  const paths = names.filter((name) => /^[0-9a-f]+$/.test(name)).map((name) => join(folder, name))
  const times = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ mtimeMs }) => mtimeMs,
        () => 0,
      ),
    ),
  )
  return paths.filter((_, at) => (times[at] ?? 0) >= since)
}

export async function syncNewObjects({ commonDir }: Pick<Checkout, 'commonDir'>): Promise<void> {
  const now = Date.now()
  const since = Math.max(now - UNWRITTEN_MS, (syncedAt.get(commonDir) ?? 0) - TIME_SLACK_MS)
  const objects = join(commonDir, 'objects')
  // A folder at a time, so that a large commit takes neither every descriptor nor every thread for long.
  for (const folder of await changedIn(objects, since))
    await Promise.all([...(await changedIn(folder, since)), folder].map(sync))
  await sync(objects)
  syncedAt.set(commonDir, now)
}

export async function syncRef(
  { commonDir }: Pick<Checkout, 'commonDir'>,
  ref: string,
): Promise<void> {
  const paths = [join(commonDir, 'reftable')]
  for (let path = ref; path !== '.'; path = dirname(path)) paths.push(join(commonDir, path))
  await Promise.all(paths.map(sync))
}

/** For a worktree that has just been written, and on which a pane is about to depend. */
export async function syncCheckout(checkout: Checkout): Promise<void> {
  const { git, root, gitDir, commonDir, branch } = checkout
  const files = await git.fields('ls-files', '--cached', '--others', '--exclude-standard', '-z')
  const own = ['HEAD', 'index', 'gitdir', 'commondir'].map((name) => join(gitDir, name))
  const shared = ['HEAD', 'config', `refs/heads/${branch}`].map((name) => join(commonDir, name))
  const paths = [...files.map((file) => join(root, file)), join(root, '.git'), ...own, ...shared]
  const waiting = [
    ...paths,
    ...new Set(paths.map((path) => dirname(path))),
    dirname(root),
    dirname(gitDir),
  ].values()
  const work = async (): Promise<void> => {
    // A link may lead anywhere, or nowhere.
    for (const path of waiting)
      if (!(await lstat(path).catch(() => null))?.isSymbolicLink()) await sync(path)
  }
  await Promise.all([work(), work()])
}
