import { execFileSync } from 'node:child_process'
import { appendFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../agents/test-support'
import { listChanges, patchOf } from './changes'
import { checkoutOf, Git, requireCheckout } from './git'
import { addWorktree } from './worktrees'

function repository() {
  const home = scratchFolder()
  const root = join(home, 'app')
  const env = { PATH: String(process.env.PATH), HOME: home, GIT_CONFIG_NOSYSTEM: '1' }
  const who = ['-c', 'user.name=Test User', '-c', 'user.email=user@example.com']
  const run = (...args) =>
    execFileSync('git', [...who, ...args], {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim()
  put(join(root, 'file'), 'one\n')
  run('init', '--initial-branch=main')
  run('add', '.')
  run('commit', '-m', 'Start')
  return { home, root, env, run, git: new Git(root, env) }
}

test('a folder outside any repository has no checkout, in any language', async () => {
  const { home, env } = repository()
  const git = new Git(home, { ...env, LANG: 'C.UTF-8', LANGUAGE: 'de' })
  expect(await checkoutOf(git)).toBeNull()
  await expect(requireCheckout(git)).rejects.toThrow('is not in a Git repository')
})

test("another user's repository is refused with git's cause and its advice", async () => {
  const { root, env } = repository()
  const git = new Git(root, { ...env, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' })
  await expect(checkoutOf(git)).rejects.toThrow(/dubious ownership.*safe\.directory/)
})

test("a broken config, and a worktree that has lost its repository, give git's cause", async () => {
  const { home, root, git, run } = repository()
  run('worktree', 'add', '../tree')
  rmSync(join(root, '.git/worktrees'), { recursive: true })
  await expect(checkoutOf(git.in(join(home, 'tree')))).rejects.toThrow(/worktrees\/tree/)
  appendFileSync(join(root, '.git/config'), '[broken\n')
  await expect(checkoutOf(git)).rejects.toThrow('bad config line')
})

test('a failure is not taken for a missing commit or a bad branch name', async () => {
  const { root, git } = repository()
  const checkout = await requireCheckout(git)
  for (const name of ['a..b', '-x', 'HEAD', '@{-1}', 'a//b', '/a', ''])
    await expect(addWorktree(checkout, { branch: name })).rejects.toThrow('cannot be the name')
  appendFileSync(join(root, '.git/config'), '[broken\n')
  await expect(addWorktree(checkout, { branch: 'good' })).rejects.toThrow('bad config line')
})

test('a base that was deleted falls back to the main branch, but a damaged base fails', async () => {
  const { root, git, run } = repository()
  const start = run('rev-parse', 'HEAD')
  run('switch', '-c', 'work')
  run('commit', '--allow-empty', '-m', 'Work')
  const checkout = await requireCheckout(git)
  run('config', 'branch.work.reprise-base', 'deleted')
  expect((await listChanges(checkout)).base).toBe('main')
  rmSync(join(root, '.git/objects', start.slice(0, 2), start.slice(2)))
  await expect(listChanges(checkout)).rejects.toThrow('missing object')
})

test("a new file that git cannot compare gives git's cause, not an empty patch", async () => {
  const { home, root, git } = repository()
  symlinkSync(home, join(root, 'link'))
  await expect(
    patchOf(
      await requireCheckout(git),
      { name: 'HEAD', from: 'HEAD', to: null },
      { path: 'link', from: null },
    ),
  ).rejects.toThrow('git diff: error:')
})
