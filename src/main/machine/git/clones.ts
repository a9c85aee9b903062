// Tells a repository's clones apart from other repositories, finds one on this machine, or makes one.
import { existsSync } from 'node:fs'
import { mkdir, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { RepositoryFacts } from '../../../shared/protocol/moves'
import { settingOf } from './branches'
import { type Checkout, checkoutOf, type Git, repositoryOf, requireCheckout } from './git'

const SEARCH = { depth: 3, folders: 3000 }
const PASSED_OVER = /^\.|^(node_modules|Library|AppData|snap)$|\.tasks$/
/** Other forms, such as `ext::`, would have git run a command. */
const PLAIN_URL = /^((https?|ssh|git):\/\/[^\s-]|\w[\w.-]*@\w[\w.-]*:[^\s:-])\S*$/

/** A token can stand where the user's name does, so only an ssh address keeps that. */
export function withoutCredentials(url: string): string {
  return url
    .replace(/^(https?:\/\/)[^/]*@/, '$1')
    .replace(/^(\w+:\/\/[^:/@]+):[^/]*@/, '$1@')
    .replace(/[?#].*/, '')
}

/** The same for the https and ssh addresses of one repository. */
export function addressOf(url: string): string {
  const [, host = '', path = url] =
    /^(?:\w+:\/\/)?(?:[^@/]*@)?([^:/]+)(?::\d+\/|[:/])(.*)$/.exec(url) ?? []
  return `${host}/${path.replace(/^\/|(\.git)?\/*$/g, '')}`.toLowerCase()
}

async function remotesOf(git: Git): Promise<RepositoryFacts['remotes']> {
  const listed = (await git.answer('config', '--get-regexp', '^remote\\..*\\.url$')) ?? ''
  return [...listed.matchAll(/^remote\.(\S+)\.url (.*)$/gm)]
    .map(([, name = '', url = '']) => ({ name, url: withoutCredentials(url) }))
    .filter(({ url }) => PLAIN_URL.test(url))
    .slice(0, 20)
}

export async function factsOf(checkout: Checkout): Promise<RepositoryFacts> {
  const { git, root } = checkout
  const [first, remotes, shallow] = await Promise.all([
    git.run(['rev-list', '--max-parents=0', '--max-count=20', 'HEAD', '--']),
    remotesOf(git),
    git.answer('rev-parse', '--is-shallow-repository'),
  ])
  const firstCommits = first.stdout.split('\n').filter(Boolean)
  return {
    folder: repositoryOf(checkout),
    root,
    firstCommits,
    remotes,
    isShallow: shallow === 'true',
  }
}

/** Those of the commits that the repository has. */
export async function presentAmong(git: Git, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return []
  // A partial clone must not go to the network for one that it lacks.
  const options = { input: `${commits.join('\n')}\n`, variables: { GIT_NO_LAZY_FETCH: '1' } }
  const answers = await git.output(['cat-file', '--batch-check'], options)
  return [...answers.matchAll(/^(\w+) commit /gm)].map(([, commit = '']) => commit)
}

export async function isCloneOf(
  { git }: Checkout,
  { firstCommits, remotes }: RepositoryFacts,
): Promise<boolean> {
  if ((await presentAmong(git, firstCommits)).length > 0) return true
  const wanted = remotes.map(({ url }) => addressOf(url))
  return (
    wanted.length > 0 && (await remotesOf(git)).some(({ url }) => wanted.includes(addressOf(url)))
  )
}

/** The repositories near the top of a home folder, the shallowest first. */
async function* repositoriesUnder(home: string): AsyncGenerator<string> {
  const waiting = [{ folder: home, depth: 0 }]
  for (const [count, { folder, depth }] of waiting.entries()) {
    if (count > SEARCH.folders) return
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
    if (depth > 0 && entries.some(({ name }) => name === '.git')) yield folder
    else if (depth < SEARCH.depth) {
      const inner = entries.filter((entry) => entry.isDirectory() && !PASSED_OVER.test(entry.name))
      waiting.push(...inner.map(({ name }) => ({ folder: join(folder, name), depth: depth + 1 })))
    }
  }
}

/** @param home a git in the home folder @param likely folders to try before that is searched */
export async function findClone(
  home: Git,
  facts: RepositoryFacts,
  likely: string[],
): Promise<Checkout | null> {
  const tried = new Set<string>()
  const cloneAt = async (folder: string): Promise<Checkout | null> => {
    if (tried.has(folder) || !existsSync(folder)) return null
    tried.add(folder)
    const checkout = await checkoutOf(home.in(folder)).catch(() => null)
    return checkout && checkout.root !== home.cwd && (await isCloneOf(checkout, facts))
      ? checkout
      : null
  }
  for (const folder of likely) {
    const clone = await cloneAt(folder)
    if (clone) return clone
  }
  for await (const folder of repositoriesUnder(home.cwd)) {
    const clone = await cloneAt(folder)
    if (clone) return clone
  }
  return null
}

/** An empty repository with the other clone's remotes. It needs no network. */
export async function beginClone(
  git: Git,
  folder: string,
  { remotes, firstCommits }: RepositoryFacts,
): Promise<Checkout> {
  await mkdir(folder, { recursive: true })
  const format = firstCommits[0]?.length === 64 ? ['--object-format=sha256'] : []
  await git.in(folder).act(['init', '--quiet', ...format])
  for (const { name, url } of remotes.filter(
    (remote) => PLAIN_URL.test(remote.url) && /^\w[\w.-]*$/.test(remote.name),
  ))
    await git.in(folder).run(['remote', 'add', '--', name, url])
  return requireCheckout(git.in(folder))
}

export async function rememberBase(git: Git, branch: string, base: string): Promise<void> {
  await git.output(['config', settingOf(branch, 'base'), base])
}
