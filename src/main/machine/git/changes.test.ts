import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { searchChanges } from './change-search'
import { listChanges, patchOf } from './changes'
import { comparisonOf, contentOf } from './comparison'
import { repository } from './test-support/repository'

const diffOf = async (checkout, path, from) =>
  patchOf(checkout, await comparisonOf(checkout), { path, from })

test('commits, edits, renames and new files are listed together, whatever their names', async () => {
  const { root, git, write, checkout } = repository()
  for (const name of ['old\tname', 'gone', ':(glob)*']) write(name, `${name}\n`.repeat(5))
  git('add', '.')
  git('commit', '-m', 'Start')
  git('switch', '-c', 'work')
  renameSync(join(root, 'old\tname'), join(root, 'new\nnäme'))
  rmSync(join(root, 'gone'))
  write('picture', Buffer.from([0, 1]))
  git('add', '.')
  git('commit', '-m', 'Move')
  write(':(glob)*', 'one\n')
  write('--new', 'a\nb')

  expect(await listChanges(await checkout())).toMatchObject({
    base: 'main',
    files: [
      { path: '--new', kind: 'added', lines: { added: 2, removed: 0 } },
      { path: ':(glob)*', kind: 'modified', lines: { added: 1, removed: 5 } },
      { path: 'gone', kind: 'deleted' },
      { path: 'new\nnäme', from: 'old\tname', kind: 'renamed' },
      { path: 'picture', lines: null },
    ],
  })
  expect(await diffOf(await checkout(), '--new', null)).toContain('+a\n+b')
  expect((await diffOf(await checkout(), ':(glob)*', null)).match(/^diff /gm)).toHaveLength(1)
})

test('before the first commit, everything is new', async () => {
  const { git, write, checkout } = repository()
  write('staged', 'a\n')
  git('add', '.')
  expect((await listChanges(await checkout())).files).toMatchObject([{ kind: 'added' }])
})

test('a file in conflict is marked, and so is the merge', async () => {
  const { git, commit, checkout } = repository()
  commit({ a: 'one\n' })
  git('switch', '-c', 'work')
  commit({ a: 'two\n' })
  git('switch', 'main')
  commit({ a: 'three\n' })
  expect(() => git('merge', 'work')).toThrow()
  expect(await listChanges(await checkout())).toMatchObject({
    underWay: 'merge',
    files: [{ path: 'a', isConflicted: true }],
  })
})

test("a file's stamp outlasts a commit, and changes with the file", async () => {
  const { git, write, commit, checkout } = repository()
  commit({ a: 'one\n' })
  git('switch', '-c', 'work')
  write('new', 'text\n')
  const stamp = async () => (await listChanges(await checkout())).files[0].stamp
  const first = await stamp()
  commit({})
  expect(await stamp()).toBe(first)
  expect((await listChanges(await checkout(), 'uncommitted')).files).toEqual([])
  write('new', 'other text\n')
  expect(await stamp()).not.toBe(first)
})

test('a search finds added and removed lines, under any file name', async () => {
  const { root, write, commit, checkout } = repository()
  const names = ['a "b"\tc\x01', 'with space', 'zé']
  commit({
    ...Object.fromEntries(names.map((name) => [name, 'needle kept\nold\n'])),
    gone: 'x\nNeedle\n',
  })
  for (const name of names) write(name, 'needle kept\nNEEDLE\n')
  write('new', '\n\nneedle')
  rmSync(join(root, 'gone'))
  const { matches } = await searchChanges(
    await checkout(),
    await comparisonOf(await checkout()),
    'needle',
  )
  expect(matches.map(({ path, side, line }) => [path, side, line])).toEqual([
    [names[0], 'new', 2],
    ['gone', 'old', 2],
    ['new', 'new', 3],
    [names[1], 'new', 2],
    [names[2], 'new', 2],
  ])
})

test('only files that git lists can be read', async () => {
  const { write, commit, checkout } = repository()
  commit({ '.gitignore': '.env\n' })
  write('.env', 'KEY=1')
  write('picture', Buffer.from([255, 0, 128]))
  const read = async (path) =>
    contentOf(await checkout(), await comparisonOf(await checkout()), 'new', path)
  expect(await read('picture')).toEqual(Buffer.from([255, 0, 128]))
  expect(await read('.env')).toBeNull()
  await expect(read('../.gitconfig')).rejects.toThrow('outside repository')
})

test("every new file's lines are counted, and counted again once it changes", async () => {
  const { write, checkout } = repository()
  const total = async () =>
    (await listChanges(await checkout())).files.reduce((sum, { lines }) => sum + lines.added, 0)
  for (let at = 0; at < 300; at++) write(`new-${at}`, 'one\n\n')
  expect(await total()).toBe(600)
  write('new-99', '')
  expect(await total()).toBe(598)
})

test('a file that has become a symlink says so, and so does the reverse', async () => {
  const { root, write, commit, checkout } = repository()
  symlinkSync('plain', join(root, 'link'))
  commit({ file: 'a\n', plain: 'b\n' })
  for (const name of ['file', 'link']) rmSync(join(root, name))
  symlinkSync('plain', join(root, 'file'))
  for (const name of ['link', 'plain']) write(name, 'c\n')
  const { files } = await listChanges(await checkout())
  expect(files.map(({ became }) => became)).toEqual(['symlink', 'file', undefined])
})
