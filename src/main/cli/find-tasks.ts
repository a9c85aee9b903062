// Which tasks a `tasks` verb is about.
import type { HostClient } from '../../shared/protocol/client'
import type { Worktree } from '../../shared/protocol/git'
import { HostError } from '../../shared/protocol/messages'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { folderOn } from './launch-options'
import { connectFor } from './remote-link'
import type { CommonOptions } from './support'

export interface TasksOptions extends CommonOptions {
  cwd?: string
}

export interface FoundTask {
  client: HostClient
  task: Worktree
  /** The params that name the task's checkout. */
  at: { host: string; cwd: string }
}

/** Those of the repository at `--cwd` or the current folder. Outside one, those of every open workspace's repository. */
export async function tasksFor(client: HostClient, options: TasksOptions): Promise<Worktree[]> {
  const { host = LOCAL_HOST } = options
  const listAt = (cwd: string): Promise<Worktree[]> => client.call('git.worktrees', { host, cwd })
  const folder = options.cwd ?? (host === LOCAL_HOST ? '.' : null)
  let all = folder === null ? [] : await listAt(folderOn(host, folder))
  if (all.length === 0 && options.cwd)
    throw new HostError('invalid', `${folderOn(host, options.cwd)} is not in a Git repository.`)
  if (all.length === 0) {
    const { workspaces } = (await client.call('state.get', {})).layout
    // A workspace may have lost its folder, which is no reason to hide the others' tasks.
    const skipMissing = (error: HostError): Worktree[] => {
      if (error.code === 'not-found' || error.code === 'invalid') return []
      throw error
    }
    const lists = workspaces
      .filter((one) => one.host === host)
      .map(({ cwd }) => listAt(cwd).catch(skipMissing))
    all = [...new Map((await Promise.all(lists)).flat().map((one) => [one.cwd, one])).values()]
  }
  return all.filter(({ isMain }) => !isMain)
}

export async function findTask(branch: string, options: TasksOptions): Promise<FoundTask> {
  const client = await connectFor(options)
  const [task, ...others] = (await tasksFor(client, options)).filter((one) => one.branch === branch)
  if (!task)
    throw new HostError(
      'not-found',
      `No task has the branch "${branch}". "reprise tasks list" shows them.`,
    )
  if (others.length > 0)
    throw new HostError(
      'invalid',
      `Several repositories have a task "${branch}". Choose one with --cwd.`,
    )
  return { client, task, at: { host: options.host ?? LOCAL_HOST, cwd: task.cwd } }
}
