// Which sessions belong with a folder: those of its Git workspace, or else those of the folder alone.
import { isInFolder } from '../../shared/protocol/history'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { checkoutOf, Git } from '../machine/git/git'
import { requireFolder } from '../platform/folders'
import { canonical } from '../platform/paths'
import { findProgram, plainEnvironment } from '../platform/programs'
import type { HistoryClient } from './history-client'

export interface Workspace {
  /** The repository's top folder, or else the folder itself. */
  place: string
  /** A repository has its subfolders, but not another repository inside it. */
  has(cwd: string): Promise<boolean>
}

interface Folders {
  /** Throws if there is no such folder. */
  resolve(folder: string): Promise<string>
  real(folder: string): string
  gitRootOf(folder: string): Promise<string | null>
}

const onThisMachine: Folders = {
  resolve: requireFolder,
  real: canonical,
  async gitRootOf(folder) {
    const env = plainEnvironment(process.env)
    // In a Git hook these are set, and would give every folder the same answer.
    const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, ...plain } = env
    const checkout = findProgram('git', env, folder) && (await checkoutOf(new Git(folder, plain)))
    return checkout ? canonical(checkout.root) : null
  },
}

/** Uses only calls that every release has, so that an older remote gives the same answer. */
function onRemote(client: HistoryClient, host: string): Folders {
  return {
    resolve: async (path) => (await client.call('folder.list', { host, path })).path,
    real: (folder) => folder,
    gitRootOf: async (cwd) => (await client.call('git.changes', { host, cwd }))?.root ?? null,
  }
}

export async function workspaceOf(
  client: HistoryClient,
  host: string,
  wanted: string,
): Promise<Workspace> {
  const folders = host === LOCAL_HOST ? onThisMachine : onRemote(client, host)
  const folder = folders.real(await folders.resolve(wanted))
  const root = await folders.gitRootOf(folder)
  const answers = new Map([[folder, true]])
  return {
    place: root ?? folder,
    async has(cwd) {
      const real = folders.real(cwd)
      if (!answers.has(real) && root && isInFolder(real, root)) {
        // A subfolder that has gone still counts. Its session is then refused, not passed over.
        answers.set(real, (await folders.gitRootOf(real).catch(() => root)) === root)
      }
      return answers.get(real) ?? false
    },
  }
}
