// The verbs that review and finish tasks.
import type { Command } from 'commander'
import { conflictPrompt, type Merging, type Worktree } from '../../shared/protocol/git'
import { isInFolder } from '../../shared/protocol/history'
import { HostError, messageOf } from '../../shared/protocol/messages'
import { randomId } from '../../shared/protocol/pane'
import { type FoundTask, findTask, type TasksOptions, tasksFor } from './find-tasks'
import { connectFor } from './remote-link'
import { failWith, printable, warn } from './stderr'
import { print, table, verb } from './support'

/** Git's line for a binary file, or the sign for bytes that could not be decoded. */
const NOT_TEXT = /^Binary files |\uFFFD/m

function stateOf({ merged, conflicts, ahead, behind }: Worktree): string {
  if (merged) return 'merged'
  const counts = [
    ahead && `${ahead} ahead`,
    behind && `${behind} behind`,
    conflicts?.length && 'in conflict',
  ]
  return counts.filter(Boolean).join(', ') || 'level'
}

function printMerging(options: TasksOptions, merging: Merging, done: string, wayOn: string): void {
  const { conflicts, isChanged } = merging
  const isStopped = conflicts.length > 0
  print(options, merging, isStopped ? '' : isChanged ? done : 'There is nothing to merge.')
  if (isStopped) failWith([`These files conflict: ${conflicts.join(', ')}. ${wayOn}`])
}

async function printDiff(
  { client, at }: FoundTask,
  options: TasksOptions & { uncommitted?: boolean },
): Promise<void> {
  const range = options.uncommitted ? ('uncommitted' as const) : undefined
  const changes = await client.call('git.changes', { ...at, range })
  const files = []
  for (const file of changes?.files ?? []) {
    const patch = await client
      .call('git.diff', { ...at, range, path: file.path, from: file.from })
      .catch((error: HostError) => {
        if (error.code !== 'failed') throw error
        warn(`${file.path} is left out. ${messageOf(error)}`)
        return null
      })
    files.push({ ...file, patch })
    if (patch && NOT_TEXT.test(patch))
      warn(`${file.path} is not UTF-8 text, so this patch cannot restore it.`)
    // Into a file or a pipe it goes as it is, so that `git apply` can take it.
    if (patch && !options.json)
      process.stdout.write(process.stdout.isTTY ? printable(patch) : patch)
  }
  print(options, { ...changes, files }, '')
  if (changes?.truncated) warn('More files have changed than are listed.')
}

async function update(
  { client, at }: FoundTask,
  options: TasksOptions & { from?: string; toAgent?: boolean },
): Promise<void> {
  const panes = await client.call('pane.list', {})
  const agent = panes.find(
    ({ host, cwd, agent }) => agent && host === at.host && isInFolder(cwd, at.cwd),
  )
  if (options.toAgent && !agent)
    throw new HostError('not-found', 'That task has no pane with an agent.')
  const merging = await client.call('git.update', {
    ...at,
    from: options.from,
    keepsConflicts: options.toAgent,
  })
  if (!agent || !options.toAgent || merging.conflicts.length === 0) {
    const wayOn = 'Nothing was changed. With --to-agent, the agent is asked to resolve them.'
    return printMerging(options, merging, `Merged ${merging.branch} in.`, wayOn)
  }
  await client
    .call('pane.prompt', { pane: agent.id, promptId: randomId('q'), text: conflictPrompt(merging) })
    .catch(async (error: unknown) => {
      await client.call('git.abortMerge', at)
      throw error
    })
  print(options, merging, `The agent has been asked to resolve ${merging.conflicts.join(', ')}.`)
}

async function remove(
  { client, at, task }: FoundTask,
  options: TasksOptions & { force?: boolean; keepBranch?: boolean },
): Promise<void> {
  const { force, keepBranch = false } = options
  const { digest, uncommitted, unmerged, ignored } = await client.call('git.loss', at)
  const refusals = [
    uncommitted.length > 0 && `Uncommitted work would be lost: ${uncommitted.join(', ')}.`,
    !keepBranch &&
      unmerged.length > 0 &&
      `Commits on no other branch would be lost: ${unmerged.join('; ')}. --keep-branch keeps them.`,
  ].filter(Boolean)
  if (refusals.length > 0 && !force)
    throw new HostError(
      'failed',
      `Nothing was removed. ${refusals.join(' ')} --force removes it all the same.`,
    )
  await client.call('task.remove', { ...at, digest, keepBranch })
  const along = ignored.length > 0 ? `, with what Git ignored there: ${ignored.join(', ')}` : ''
  print(
    options,
    { branch: task.branch, cwd: task.cwd, removed: true },
    `Removed ${task.cwd}${along}.`,
  )
}

export function addTasksVerbs(program: Command): void {
  const group = program.command('tasks').description('list, review and finish tasks')
  const inRepository = (usage: string, description: string): Command =>
    verb(group, usage, description).option(
      '--cwd <dir>',
      'a folder in the repository (default: the current one)',
    )
  const onTask = <Options>(
    name: string,
    description: string,
    action: (found: FoundTask, options: TasksOptions & Options) => Promise<void>,
  ): Command =>
    inRepository(`${name} <branch>`, description).action(
      async (branch: string, options: TasksOptions & Options) =>
        action(await findTask(branch, options), options),
    )

  inRepository('list', 'list the tasks, and how each stands to its base').action(
    async (options: TasksOptions) => {
      const tasks = await tasksFor(await connectFor(options), options)
      const rows = tasks.map((task) => [
        task.branch ?? '-',
        task.base ?? '-',
        stateOf(task),
        task.cwd,
      ])
      const listed = table([['BRANCH', 'BASE', 'STATE', 'FOLDER'], ...rows])
      print(options, tasks, rows.length > 0 ? listed : 'No tasks. Start one with "reprise task".')
    },
  )

  onTask('diff', 'print all that a task has changed, committed or not', printDiff).option(
    '--uncommitted',
    'only what is not committed',
  )

  onTask<{ message: string }>(
    'commit',
    "commit all of a task's changes",
    async ({ client, at, task }, options) => {
      const commit = await client.call('git.commit', { ...at, message: options.message })
      print(
        options,
        { branch: task.branch, commit },
        `Committed ${commit.slice(0, 10)} to ${task.branch}.`,
      )
    },
  ).requiredOption('-m, --message <text>', "the commit's message")

  onTask('update', "merge a task's base into it", update)
    .option('--from <branch>', 'another branch than the base')
    .option('--to-agent', 'leave a conflict in place, and ask the agent to resolve it')

  onTask<{ squash?: boolean; into?: string; message?: string }>(
    'merge',
    'merge a task into its base',
    async ({ client, at, task }, options) => {
      const { squash, into, message } = options
      const merging = await client.call('git.merge', { ...at, squash, into, message })
      const from = merging.branch === task.base ? '' : ` --from ${merging.branch}`
      const wayOn = `Nothing was changed. "reprise tasks update ${task.branch}${from} --to-agent" has the agent resolve them.`
      printMerging(options, merging, `Merged ${task.branch} into ${merging.branch}.`, wayOn)
    },
  )
    .option('--squash', 'as one commit')
    .option('--into <branch>', 'another local branch than the base')
    .option('-m, --message <text>', "the new commit's message")

  onTask('push', "push a task's branch", async ({ client, at, task }, options) => {
    const remote = await client.call('git.push', at)
    print(options, { branch: task.branch, remote }, `Pushed ${task.branch} to ${remote}.`)
  })

  onTask<{ title?: string; body?: string; draft?: boolean }>(
    'pr',
    'push a task, and open its pull request with gh',
    async ({ client, at, task }, options) => {
      const { title, body, draft: isDraft } = options
      const url = await client.call('git.pullRequest', { ...at, title, body, isDraft })
      print(options, { branch: task.branch, url }, url)
    },
  )
    .option('--title <text>', 'default: from the commits')
    .option('--body <text>', 'goes with --title')
    .option('--draft', 'open it as a draft')

  onTask('remove', "remove a task's worktree and branch, and close its panes", remove)
    .option('--keep-branch', 'keep the branch and its commits')
    .option('--force', 'also if work would be lost')
}
