import { execFileSync } from 'node:child_process'
import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { diffOf, listChanges } from './changes'
import { Git, requireCheckout } from './git'

function repository() {
  const root = mkdtempSync(join(tmpdir(), 'changes-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const env = { PATH: String(process.env.PATH), HOME: root, GIT_CONFIG_NOSYSTEM: '1' }
  const who = ['-c', 'user.name=Test User', '-c', 'user.email=user@example.com']
  const git = (...args) => execFileSync('git', [...who, ...args], { cwd: root, env, stdio: 'pipe' })
  git('init', '--initial-branch=main')
  const write = (name, text) => writeFileSync(join(root, name), text)
  return { root, git, write, checkout: () => requireCheckout(new Git(root, env)) }
}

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
