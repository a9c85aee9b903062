import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Git, requireCheckout } from '../git'
import { addWorktree } from '../worktrees'

export function folderAt(root: string, env: Record<string, string>) {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: root, env, stdio: 'pipe', encoding: 'utf8' })
  const write = (name: string, text: string | Buffer, mode?: number) => {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text, { mode })
  }
  const checkout = () => requireCheckout(new Git(root, env))
  return {
    ...{ root, env, git, write, checkout },
    read: (name: string) => readFileSync(join(root, name), 'utf8'),
    commit(files: Record<string, string>, message = `Change ${Object.keys(files)}`) {
      for (const [name, text] of Object.entries(files)) write(name, text)
      git('add', '--all')
      git('commit', '--allow-empty', '-m', message)
    },
    hook: (name: string, script: string) =>
      write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, 0o755),
    task: async (branch: string, options = {}) =>
      folderAt(await addWorktree(await checkout(), { branch, ...options }), env),
  }
}

/** An empty repository on the branch `main`, in a scratch home. */
export function repository() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'repository-')))
  onTestFinished(() => rmSync(home, { recursive: true }))
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test User\nemail = user@example.com\n')
  mkdirSync(join(home, 'app'))
  const made = folderAt(join(home, 'app'), {
    PATH: String(process.env.PATH),
    HOME: home,
    GIT_CONFIG_NOSYSTEM: '1',
  })
  made.git('init', '--initial-branch=main')
  return { ...made, home }
}
