import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openCheckpoint } from './checkpoint-worktree'
import { listCheckpoints, pruneCheckpoints, saveCheckpoint } from './checkpoints'
import { hasChangedSince, readWorkingTree } from './snapshot'
import { folderAt, repository } from './test-support/repository'

const NAMES = [
  'a',
  'dir',
  'dir/b',
  'dir/deep/c',
  'with space',
  'new\nline',
  '"quoted"\\',
  '-rf',
  ':(glob)*',
  'näme 日本',
  'x.log',
  'crlf.txt',
]

async function checkpoint(repo, turn = 1, pane = 'p') {
  const checkout = await repo.checkout()
  return saveCheckpoint(checkout, { pane, turn, isBefore: false }, await readWorkingTree(checkout))
}

/** Every file's times and bytes, git's own included, but for new objects and the checkpoint's ref. */
function stateOf(folder: Buffer): Record<string, string> {
  const entries = readdirSync(folder, { encoding: 'buffer' }).flatMap((name) => {
    const path = Buffer.concat([folder, Buffer.from('/'), name])
    const stats = lstatSync(path)
    if (/\.git\/(objects|refs\/reprise)$/.test(path.toString())) return []
    if (stats.isDirectory()) return Object.entries(stateOf(path))
    return [
      [
        path.toString('latin1'),
        `${stats.mtimeMs} ${stats.ctimeMs} ${stats.isFile() && readFileSync(path, 'hex')}`,
      ],
    ]
  })
  return Object.fromEntries(entries)
}

/** What git itself would commit, by way of a copy of the index. */
function treeByGit({ root, home, env }) {
  const copy = join(home, 'index')
  writeFileSync(copy, readFileSync(join(root, '.git/index')))
  const git = (...args) =>
    execFileSync('git', args, {
      cwd: root,
      env: { ...env, GIT_INDEX_FILE: copy },
      stdio: 'pipe',
      encoding: 'utf8',
    })
  git('add', '--all')
  return git('write-tree')
}

function movesIn(repo) {
  const { root, git, write } = repo
  const at = (name) => join(root, name)
  const clear = (name) => {
    rmSync(at(name), { recursive: true, force: true })
  }
  return {
    write: (name, _other, count) => write(name, `text ${count}\r\nof ${name}\r\n`),
    remove: clear,
    stage: (name) => git('--literal-pathspecs', 'add', '--force', '--', name),
    unstage: (name) => git('--literal-pathspecs', 'rm', '-r', '--cached', '--force', '--', name),
    intend: (name) => git('--literal-pathspecs', 'add', '--intent-to-add', '--', name),
    rename: (name, other) => renameSync(at(name), at(other)),
    move: (name, other) => git('mv', '--', name, other),
    link(name, other) {
      clear(name)
      symlinkSync(other, at(name))
    },
    replaceWithFile(name) {
      clear(name)
      write(name, 'a file now')
    },
    makeRunnable: (name) => chmodSync(at(name), 0o755),
    notUtf8: (_name, _other, count) =>
      writeFileSync(
        Buffer.concat([Buffer.from(`${root}/`), Buffer.from([0xff, 0xfe])]),
        `${count}`,
      ),
    commit: () => git('commit', '-m', 'Go on'),
    moveSubmodule: () => git('-C', 'sub', 'commit', '--allow-empty', '-m', 'Go on'),
  }
}

test('a checkpoint of any odd tree changes nothing, and holds all that git would commit', async () => {
  const name = fc.constantFrom(...NAMES)
  const kinds = [...Object.keys(movesIn({})), 'write', 'write', 'stage']
  const moves = fc.array(fc.tuple(fc.constantFrom(...kinds), name, name), {
    minLength: 4,
    maxLength: 14,
  })
  const property = fc.asyncProperty(moves, fc.boolean(), async (planned, isMerging) => {
    const repo = repository()
    const { root, git, commit, hook } = repo
    mkdirSync(join(root, 'sub'))
    git('-C', 'sub', 'init')
    git('-C', 'sub', 'commit', '--allow-empty', '-m', 'Start')
    commit({
      a: 'one\n',
      'dir/b': 'two\n',
      'crlf.txt': 'kept\r\n',
      '-rf': '',
      '.gitignore': '*.log\n',
    })
    commit({})
    repo.write('.git/info/attributes', '* text=auto\n')
    if (isMerging) {
      git('switch', '-c', 'other')
      commit({ a: 'theirs\n', 'dir/b': 'theirs\n', 'with space': 'theirs\n' })
      git('switch', 'main')
      git('rm', 'dir/b')
      commit({ a: 'ours\n' })
      expect(() => git('merge', 'other')).toThrow()
    }
    for (const [count, [kind, one, other]] of planned.entries()) {
      try {
        movesIn(repo)[kind](one, other, count)
      } catch {
        // Such as a rename of a file that is not there.
      }
    }
    const expected = treeByGit(repo)
    for (const each of ['reference-transaction', 'post-index-change'])
      hook(each, 'touch "$HOME/hook-ran"')

    const before = stateOf(Buffer.from(root))
    const made = await checkpoint(repo)
    expect(stateOf(Buffer.from(root))).toEqual(before)
    expect(existsSync(join(repo.home, 'hook-ran'))).toBe(false)
    expect(git('rev-parse', `${made}^{tree}`, `${made}^`)).toBe(expected + git('rev-parse', 'HEAD'))
  })
  await fc.assert(property, { seed: 17, numRuns: 30, endOnFailure: true })
}, 180_000)

test('a checkpoint needs neither a first commit nor the lock of the index', async () => {
  const repo = repository()
  repo.write('a', 'one')
  repo.write('.git/index.lock', '')
  expect(repo.git('show', `${await checkpoint(repo)}:a`)).toBe('one')
  expect(await listCheckpoints((await repo.checkout()).git)).toMatchObject([
    { pane: 'p', turn: 1, parent: null },
  ])
  expect(repo.git('fsck', '--strict', '--no-dangling')).toBe('')
})

test('large files and inner repositories are left out, and named', async () => {
  const repo = repository()
  repo.commit({ grown: 'small' })
  truncateSync(join(repo.root, 'grown'), 11 * 1024 * 1024)
  repo.write('innér/file', 'text')
  repo.git('-C', 'innér', 'init')
  const made = await checkpoint(repo)
  expect(repo.git('ls-tree', '--name-only', made) + repo.git('show', `${made}:grown`)).toBe(
    'grown\nsmall',
  )
  expect((await listCheckpoints((await repo.checkout()).git))[0].skipped).toEqual([
    { path: 'innér', why: 'own-repository' },
    { path: 'grown', why: 'too-large' },
  ])
})

test('a plain push takes no checkpoint along', async () => {
  const repo = repository()
  repo.commit({ a: 'one' })
  repo.write('secret', 'text')
  const made = await checkpoint(repo)
  repo.git('init', '--bare', '../origin')
  repo.git('push', '--all', '--follow-tags', '../origin')
  expect(() => repo.git('-C', '../origin', 'cat-file', '-e', made)).toThrow()
})

test('each pane keeps its last 200 turns, for 30 days', async () => {
  const repo = repository()
  for (const [turn, pane] of [
    [1, 'p'],
    [2, 'p'],
    [201, 'p'],
    [1, 'q'],
  ])
    await checkpoint(repo, turn, pane)
  const checkout = await repo.checkout()
  const left = async () =>
    (await listCheckpoints(checkout.git)).map(({ pane, turn }) => pane + turn)
  await pruneCheckpoints(checkout)
  expect(await left()).toEqual(['p2', 'p201', 'q1'])
  await pruneCheckpoints(checkout, Date.now() + 31 * 24 * 3_600_000)
  expect(await left()).toEqual([])
})

test('a checkpoint opens with its commits as commits, and the rest uncommitted', async () => {
  const repo = repository()
  repo.commit({ a: 'one', gone: 'x' })
  repo.write('a', 'two')
  repo.write('new', 'three')
  rmSync(join(repo.root, 'gone'))
  await checkpoint(repo)
  repo.commit({ a: 'later' })
  const checkout = await repo.checkout()
  const [saved] = await listCheckpoints(checkout.git)
  await openCheckpoint(checkout, saved, 'back')
  const { root, branch } = await openCheckpoint(checkout, saved, 'back')
  const opened = folderAt(root, repo.env)
  expect([branch, opened.read('a'), opened.git('status', '--porcelain')]).toEqual([
    'back-2',
    'two',
    ' M a\n D gone\n?? new\n',
  ])
  expect(repo.read('a')).toBe('later')
})

test('an edit or a removal after a given time is noticed', async () => {
  const repo = repository()
  repo.commit({ 'dir/a': 'one' })
  rmSync(join(repo.root, 'dir'), { recursive: true })
  const checkout = await repo.checkout()
  const tree = await readWorkingTree(checkout)
  const { ctimeMs } = lstatSync(repo.root)
  expect(await hasChangedSince(checkout, tree, ctimeMs)).toBe(true)
  expect(await hasChangedSince(checkout, tree, ctimeMs + 1)).toBe(false)
})
