import { expect, test } from 'vitest'
import { mergeIntoBase } from './merge'
import { repository } from './test-support/repository'
import { listWorktrees } from './worktrees'

const noTurn = () => {}

async function taskFrom(base) {
  const repo = repository()
  repo.commit({ a: 'one\n' })
  repo.git('tag', 'v1')
  repo.git('branch', 'release')
  repo.git('clone', '--bare', '.', '../origin')
  repo.git('remote', 'add', 'origin', '../origin')
  repo.git('fetch')
  const task = await repo.task('work', { base })
  task.commit({ a: 'two\n' })
  const merge = async (options) => mergeIntoBase(await task.checkout(), options, noTurn)
  const standing = async () =>
    (await listWorktrees(await repo.checkout())).find(({ branch }) => branch === 'work')
  return { repo, task, merge, standing }
}

test("a task from a remote's branch is in conflict with the local branch that it would go into", async () => {
  const { repo, standing } = await taskFrom('origin/main')
  expect((await standing()).conflicts).toEqual([])
  repo.commit({ a: 'three\n' })
  expect(await standing()).toMatchObject({ behind: 0, target: 'main', conflicts: ['a'] })
})

test.each([false, true])(
  'a task from a tag is merged while the branch that took it has its work (squash: %s)',
  async (squash) => {
    const { repo, merge, standing } = await taskFrom('v1')
    await merge({ into: 'main', squash })
    expect((await standing()).merged).toBe(true)
    repo.git('reset', '--hard', 'v1')
    expect((await standing()).merged).toBe(false)
  },
)

test('a task that went into another branch has still to be merged into its own base', async () => {
  const { merge, standing } = await taskFrom('main')
  await merge({ into: 'release' })
  expect((await standing()).merged).toBe(false)
})
