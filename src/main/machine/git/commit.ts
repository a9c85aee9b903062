// Commits all of a checkout's changes. If that fails, what was staged stays as it was.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { copyFile, rm, stat, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { HostError } from '../../../shared/protocol/messages'
import { textOfNewFile } from './changes'
import { type Checkout, commitOf, conflictedFiles, operationUnderWay } from './git'

const CONFLICT_MARKER = /^<{7} .*^>{7} /ms

async function requireResolved(checkout: Checkout): Promise<void> {
  const operation = operationUnderWay(checkout)
  if (operation === 'rebase')
    throw new HostError('failed', 'A rebase is under way there. Finish or abort it with git first.')
  // `git add` ends a file's conflict for git, whatever is in the file.
  const added = operation ? await checkout.git.fields('ls-files', '--resolve-undo', '-z') : []
  const paths = new Set([
    ...(await conflictedFiles(checkout.git)),
    ...added.map((entry) => entry.slice(entry.indexOf('\t') + 1)),
  ])
  const marked: string[] = []
  for (const path of paths) {
    const text = await textOfNewFile(join(checkout.root, path))
    if (CONFLICT_MARKER.test(text?.toString('latin1') ?? '')) marked.push(path)
  }
  if (marked.length > 0)
    throw new HostError(
      'failed',
      `Nothing was committed: conflict markers are left in ${marked.join(', ')}.`,
    )
}

/** Git rereads the files that are as new as its index, so the copy must keep the index's time. */
async function copyIndex(index: string, copy: string): Promise<void> {
  if (!existsSync(index)) return
  const { atime, mtime } = await stat(index)
  await copyFile(index, copy)
  await utimes(copy, atime, mtime)
}

export async function commitAll(checkout: Checkout, message: string): Promise<string> {
  const { git, gitDir } = checkout
  await requireResolved(checkout)
  const variables = { GIT_INDEX_FILE: join(gitDir, `reprise-index-${randomUUID()}`) }
  try {
    await copyIndex(join(gitDir, 'index'), variables.GIT_INDEX_FILE)
    await git.act(['add', '--all'], { variables })
    const isSame = (await git.run(['diff', '--cached', '--quiet'], { variables })).status === 0
    if (isSame && !operationUnderWay(checkout))
      throw new HostError('failed', 'There is nothing to commit.')
    await git.act(['commit', '--quiet', '--file=-'], { variables, input: message })
  } finally {
    await rm(variables.GIT_INDEX_FILE, { force: true })
  }
  await git.act(['reset', '--quiet'])
  return (await commitOf(git, 'HEAD')) ?? ''
}
