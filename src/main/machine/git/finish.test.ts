import { existsSync, lstatSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listChanges } from './changes'
import { commitAll } from './commit'
import { discard, undoDiscard } from './discard'
import { mergeIntoBase, updateFromBase } from './merge'
import { openPullRequest, push } from './publish'
import { ReviewNotes } from './review-notes'
import { SetUpCommands } from './set-up'
import { repository } from './test-support/repository'
import { listWorktrees, lossOf, removeWorktree } from './worktrees'

const noTurn = () => {}
const LINES = Array.from({ length: 30 }, (_, at) => `line ${at}\n`).join('')

async function withTask() {
  const repo = repository()
  repo.commit({ a: LINES, b: 'one\n', '.gitignore': '.env\n' })
  const task = await repo.task('work')
  const merge = async (options = {}) => mergeIntoBase(await task.checkout(), options, noTurn)
  const standing = async (branch = 'work') =>
    (await listWorktrees(await repo.checkout())).find((one) => one.branch === branch)
  return { repo, task, merge, standing }
}

const stateOf = ({ git }) =>
  git('status', '--porcelain=v2', '--branch') + git('diff', 'HEAD') + git('stash', 'list')

test("a task that is started from inside another starts from the repository's base, and keeps its diff", async () => {
  const { repo, task, merge } = await withTask()
  task.commit({ first: 'x' })
  const second = await task.task('second')
  const stacked = await task.task('stacked', { base: 'work' })
  expect([second, stacked].map(({ root }) => existsSync(join(root, 'first')))).toEqual([
    false,
    true,
  ])
  for (const one of [second, stacked]) one.commit({ own: 'y' })
  await merge()
  await removeWorktree(await task.checkout(), (await lossOf(await task.checkout())).digest, false)
  for (const one of [second, stacked])
    expect(await listChanges(await one.checkout())).toMatchObject({
      base: 'main',
      files: [{ path: 'own' }],
    })
  await expect(repo.task('third', { base: 'work' })).rejects.toThrow(
    'no branch, tag or commit "work"',
  )
})

test('a task can go on with a branch that is there, here or on a remote', async () => {
  const { repo, standing } = await withTask()
  repo.git('branch', 'old')
  repo.git('clone', '--bare', '.', '../origin')
  repo.git('-C', '../origin', 'branch', 'theirs')
  repo.git('remote', 'add', 'origin', '../origin')
  repo.git('fetch')
  await expect(repo.task('old')).rejects.toThrow('already exists')
  await expect(repo.task('none', { isExisting: true })).rejects.toThrow('no branch "none"')
  for (const branch of ['old', 'theirs']) {
    await repo.task(branch, { isExisting: true })
    expect(await standing(branch)).toMatchObject({ base: 'main', merged: false })
  }
})

test.each([
  ['by Reprise', ({ merge }) => merge()],
  ['by a squash of Reprise', ({ merge }) => merge({ squash: true, message: 'All of it' })],
  ['by git', ({ repo }) => repo.git('merge', '--no-edit', 'work')],
  ['by a squash of git', ({ repo }) => repo.git('merge', '--squash', 'work') && repo.commit({})],
])(
  'a task that was merged %s counts as merged, also once the base has changed its lines',
  async (_how, mergeIt) => {
    const made = await withTask()
    const { repo, task, standing } = made
    repo.commit({ other: 'x' })
    await updateFromBase(await task.checkout(), false, noTurn)
    expect(await standing()).toMatchObject({ ahead: 0, behind: 0, merged: false })
    task.commit({ b: 'two\n' })
    task.commit({ b: 'three\n' })
    repo.commit({ other: 'y' })
    expect(await standing()).toMatchObject({ ahead: 2, behind: 1, merged: false, conflicts: [] })
    await mergeIt(made)
    expect([repo.read('b'), (await standing()).merged]).toEqual(['three\n', true])
    repo.commit({ b: 'four\n' })
    expect(await standing()).toMatchObject({ merged: true, conflicts: [] })
    expect((await lossOf(await task.checkout())).unmerged).toEqual([])
    task.commit({ more: 'z' })
    expect((await standing()).merged).toBe(false)
  },
)

test('a conflict leaves both checkouts as they were, unless it is wanted for the agent', async () => {
  const { repo, task, merge, standing } = await withTask()
  task.commit({ b: 'ours\n' })
  repo.commit({ b: 'theirs\n' })
  const before = [repo, task].map(stateOf)
  const stopped = { conflicts: ['b'], isChanged: false }
  expect((await standing()).conflicts).toEqual(['b'])
  expect(await merge()).toMatchObject(stopped)
  expect(await merge({ squash: true })).toMatchObject(stopped)
  expect(await updateFromBase(await task.checkout(), false, noTurn)).toMatchObject(stopped)
  expect([repo, task].map(stateOf)).toEqual(before)

  expect(await updateFromBase(await task.checkout(), true, noTurn)).toMatchObject({
    conflicts: ['b'],
    isChanged: true,
  })
  await expect(commitAll(await task.checkout(), 'Too soon')).rejects.toThrow(
    'markers are left in b',
  )
  task.git('add', 'b')
  await expect(commitAll(await task.checkout(), 'Staged')).rejects.toThrow('markers are left in b')
  task.write('b', 'both\n')
  await commitAll(await task.checkout(), 'Merge')
  expect(await merge()).toMatchObject({ conflicts: [], isChanged: true })
  expect(repo.read('b')).toBe('both\n')
})

test.each([
  ['an edit', ({ write }) => write('a', 'mine'), 'uncommitted changes to a'],
  ['a new file in the way', ({ write }) => write('new', 'mine'), 'would be overwritten'],
  ['an ignored file in the way', ({ write }) => write('.env', 'mine'), 'would be overwritten'],
  [
    'a hook that fails',
    ({ hook }) => hook('commit-msg', 'echo Name a ticket >&2; exit 1'),
    'Name a ticket',
  ],
])('a base with %s is left as it was', async (_what, disturb, words) => {
  const { repo, task, merge } = await withTask()
  task.write('.env', 'theirs')
  task.git('add', '--force', '.env')
  task.commit({ b: 'two\n', new: 'theirs' })
  repo.commit({ other: 'x' })
  disturb(repo)
  const state = () => [
    stateOf(repo),
    ...['.env', 'new'].map((name) => existsSync(join(repo.root, name)) && repo.read(name)),
  ]
  const before = state()
  for (const squash of [false, true]) {
    await expect(merge({ squash })).rejects.toThrow(words)
    expect(state()).toEqual(before)
    expect((await listChanges(await repo.checkout())).underWay).toBeNull()
  }
})

test('a base that is not checked out is merged into all the same, and uncommitted work is refused', async () => {
  const { repo, task, merge } = await withTask()
  repo.git('switch', '-c', 'elsewhere')
  repo.write('a', 'mine')
  task.write('new', 'text')
  await expect(merge()).rejects.toThrow('uncommitted changes to new')
  await commitAll(await task.checkout(), 'Add it')
  await merge({ squash: true })
  expect([repo.git('show', 'main:new'), repo.read('a')]).toEqual(['text', 'mine'])
  expect(await listWorktrees(await repo.checkout())).toHaveLength(2)
})

test("a commit that a hook refuses gives the hook's words, and leaves a partly staged file so", async () => {
  const { repo, task } = await withTask()
  task.write('b', 'staged\n')
  task.git('add', 'b')
  task.write('b', 'not staged\n')
  task.write('new.js', 'x')
  repo.hook('pre-commit', `git diff --cached --name-only -- '*.js'; echo 'error: lint' >&2; exit 1`)
  const before = stateOf(task)
  await expect(commitAll(await task.checkout(), 'Try')).rejects.toThrow(/new\.js\nerror: lint/)
  expect(stateOf(task)).toBe(before)
  repo.hook('pre-commit', '')
  await commitAll(await task.checkout(), '#12 --amend')
  expect([task.git('status', '--porcelain'), task.git('log', '-1', '--format=%s')]).toEqual([
    '',
    '#12 --amend\n',
  ])
  await expect(commitAll(await task.checkout(), 'Again')).rejects.toThrow('nothing to commit')
})

test('every kind of change can be discarded, and brought back as it was', async () => {
  const { repo, task } = await withTask()
  task.write('staged "é"', Buffer.from([255, 10]), 0o755)
  renameSync(join(task.root, 'a'), join(task.root, 'moved'))
  task.git('add', '.')
  task.write('new', 'text')
  rmSync(join(task.root, 'b'))
  task.write('.gitignore', 'other\r\n')
  const checkout = await task.checkout()
  const before = stateOf(task)
  const undos = []
  for (const file of (await listChanges(checkout)).files) undos.push(await discard(checkout, file))
  expect([undos.length, task.git('status', '--porcelain'), task.read('a')]).toEqual([
    5,
    '',
    repo.read('a'),
  ])
  for (const undo of undos) await undoDiscard(checkout, undo)
  expect([stateOf(task), task.read('new')]).toEqual([before, 'text'])
  expect(lstatSync(join(task.root, 'staged "é"')).mode & 0o777).toBe(0o755)
})

test('a hunk is discarded alone, and neither that nor its undoing overwrites a later edit', async () => {
  const { task } = await withTask()
  const edited = LINES.replace('line 1\n', 'first\n')
  task.write('a', Buffer.from(edited.replace('line 28\n', 'caf\xe9\n'), 'latin1'))
  const checkout = await task.checkout()
  const [file] = (await listChanges(checkout)).files
  const undo = await discard(checkout, { ...file, hunk: 1 })
  expect(task.read('a')).toBe(edited)
  await expect(discard(checkout, { ...file, hunk: 0 })).rejects.toThrow('changed since you looked')
  task.write('a', 'later')
  await expect(undoDiscard(checkout, undo)).rejects.toThrow('has changed since')
  expect(task.read('a')).toBe('later')
})

test("a push sends the branch alone, a refusal has the remote's words, and gh gets the text as text", async () => {
  const { repo, task } = await withTask()
  task.commit({ b: 'two\n' })
  await expect(push(await task.checkout())).rejects.toThrow('no remote')
  repo.git('init', '--bare', '../origin')
  repo.git('remote', 'add', 'origin', join(repo.home, 'origin'))
  repo.write('../origin/hooks/pre-receive', '#!/bin/sh\necho Pushes are frozen; exit 1', 0o755)
  await expect(push(await task.checkout())).rejects.toThrow('remote: Pushes are frozen')
  rmSync(join(repo.home, 'origin/hooks/pre-receive'))

  repo.write(
    '../bin/gh',
    '#!/bin/sh\n[ $2 = create ] || exit 1\n(printf "%s\\n" "$@"; cat) >"$HOME/asked"\necho https://example.com/pull/1',
    0o755,
  )
  repo.env.PATH = `${repo.home}/bin:${repo.env.PATH}`
  expect(await openPullRequest(await task.checkout(), { title: '--web $(x)', body: 'Why' })).toBe(
    'https://example.com/pull/1',
  )
  expect(repo.read('../asked')).toBe(
    'pr\ncreate\n--title=--web $(x)\n--body-file=-\n--base=main\nWhy',
  )
  expect(repo.git('-C', '../origin', 'for-each-ref', '--format=%(refname)')).toBe(
    'refs/heads/work\n',
  )
})

test.each([
  ['file', ({ write }) => write('src', 'mine')],
  ['link', ({ root }) => symlinkSync('b', join(root, 'src'))],
])("a discard never deletes a %s that has taken its folder's place", async (_what, replace) => {
  const repo = repository()
  repo.commit({ 'src/deep/file': 'text', b: 'mine' })
  rmSync(join(repo.root, 'src'), { recursive: true })
  replace(repo)
  const checkout = await repo.checkout()
  const [added, deleted] = (await listChanges(checkout)).files
  await expect(discard(checkout, deleted)).rejects.toThrow('src is no longer a folder')
  expect(repo.read('src')).toBe('mine')
  for (const file of [added, deleted]) await discard(checkout, file)
  expect(repo.read('src/deep/file')).toBe('text')
})

test('the main branch outlasts a worktree that had it checked out', async () => {
  const { repo } = await withTask()
  repo.git('switch', '-c', 'feature')
  const checkout = await (await repo.task('main', { isExisting: true })).checkout()
  const loss = await lossOf(checkout)
  await removeWorktree(checkout, loss.digest, false)
  expect([loss.branch, repo.git('branch', '--list', 'main')]).toEqual([null, '  main\n'])
})

test('a task whose folder was deleted by hand can be taken up again', async () => {
  const { repo, task } = await withTask()
  task.commit({ b: 'two\n' })
  rmSync(task.root, { recursive: true })
  expect((await repo.task('work', { isExisting: true })).read('b')).toBe('two\n')
})

test("a task from a remote's branch can take in the local branch that it conflicts with", async () => {
  const { repo } = await withTask()
  repo.git('update-ref', 'refs/remotes/origin/main', 'main')
  const task = await repo.task('far', { base: 'origin/main' })
  task.commit({ b: 'ours\n' })
  repo.commit({ b: 'theirs\n' })
  const checkout = await task.checkout()
  const { branch } = await mergeIntoBase(checkout, {}, noTurn)
  await expect(updateFromBase(checkout, true, noTurn, 'none')).rejects.toThrow('no branch')
  expect(await updateFromBase(checkout, true, noTurn, branch)).toEqual({
    branch: 'main',
    conflicts: ['b'],
    isChanged: true,
  })
})

test('a comment on a line that a renamed file has lost stays at that line', async () => {
  const { repo, task } = await withTask()
  task.git('mv', 'a', 'moved')
  task.write('moved', LINES.replace('line 4\n', ''))
  const [notes, checkout] = [new ReviewNotes(repo.home), await task.checkout()]
  const lines = { line: 5, quote: ['line 4'], above: ['line 3'], below: [] }
  notes.putComment(checkout, { id: 'c', path: 'moved', side: 'old', text: 'Why?', ...lines })
  expect(await notes.placed(checkout)).toMatchObject([{ at: 5, isOutdated: false }])
})

test("a set-up that is started from inside a task is told the repository's own folder", async () => {
  const { repo, task } = await withTask()
  const setup = 'cp "$REPRISE_REPOSITORY/.env" .'
  repo.write('.env', 'secret')
  task.write('.reprise.json', JSON.stringify({ setup }))
  const second = await task.task('second')
  await new SetUpCommands(join(repo.home, 'approved')).run(
    await task.checkout(),
    setup,
    second.root,
  )
  expect(second.read('.env')).toBe('secret')
})
