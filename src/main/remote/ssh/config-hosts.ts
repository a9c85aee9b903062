// Lists the aliases in the user's ssh config. Nothing in it is run: `ssh -G` would run `Match exec`.
// So would the `ssh-config` package, which also follows no Include and throws at one bad line.
import { readdir, readFile, realpath, stat } from 'node:fs/promises'
import { isAbsolute, join, parse, sep } from 'node:path'
import type { SshCandidate } from '../../../shared/protocol/remote'
import { decodeText } from '../../base/text'
import { parseDestination } from './destination'

/** The patterns of every `Host` line that a setting is under. Null under a `Match`. */
type Scope = string[][] | null

interface Config {
  aliases: Set<string>
  settings: { keyword: string; value: string; scope: string[][] }[]
}

/** OpenSSH's own limit. */
const MAX_INCLUDE_DEPTH = 16
/** Files that include each other by a glob could otherwise be read in every order. */
const MAX_FILES_READ = 2000
const SHOWN_KEYWORDS = ['hostname', 'user', 'port']

function wildcard(pattern: string, hasClasses = false): RegExp {
  const parts = hasClasses ? /\[!?[\w.-]+\]|\*+|[^\w]/g : /\*+|[^\w]/g
  const source = pattern.replace(parts, (part) => {
    if (part.startsWith('*')) return '.*'
    if (part.length > 1) return part.replace('[!', '[^')
    return part === '?' ? '.' : `\\${part}`
  })
  try {
    return new RegExp(`^${source}$`)
  } catch {
    // A backward range, which matches nothing.
    return /(?!)/
  }
}

function matches(patterns: string[], alias: string): boolean {
  const hits = patterns.filter((pattern) => {
    const bare = pattern.replace(/^!/, '')
    return /[*?]/.test(bare) ? wildcard(bare).test(alias) : bare === alias
  })
  return hits.length > 0 && !hits.some((pattern) => pattern.startsWith('!'))
}

async function expandGlob(pattern: string): Promise<string[]> {
  const { root } = parse(pattern)
  let found = [root]
  for (const part of pattern.slice(root.length).split(sep)) {
    const namesIn = async (folder: string): Promise<string[]> => {
      if (!/[*?[]/.test(part)) return [part]
      const names = await readdir(folder).catch(() => [])
      const visible = names.filter((name) => part.startsWith('.') || !name.startsWith('.'))
      return visible.filter((name) => wildcard(part, true).test(name)).sort()
    }
    const next = found.map(async (folder) => (await namesIn(folder)).map((n) => join(folder, n)))
    found = (await Promise.all(next)).flat()
  }
  return found
}

/** Empty for what is missing or is no plain file; a pipe would never end. */
async function readLines(file: string): Promise<string[]> {
  try {
    if (!(await stat(file)).isFile()) return []
    return decodeText(await readFile(file)).split(/\r\n?|\n/)
  } catch {
    return []
  }
}

function splitLine(line: string): { keyword: string; values: string[] } {
  const [, keyword = '', rest = ''] = /^\s*(\w+)(?:\s*=|\s)(.*)$/.exec(line) ?? []
  const words: string[] = rest.match(/(?:"[^"]*"|'[^']*'|\\ |\S)+/g) ?? []
  const comment = words.findIndex((word) => word.startsWith('#'))
  const values = (comment === -1 ? words : words.slice(0, comment)).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3'),
  )
  return { keyword: keyword.toLowerCase(), values }
}

async function readConfig(home: string): Promise<Config> {
  const config: Config = { aliases: new Set(), settings: [] }
  const locate = (path: string): string => {
    if (/^(~|%d)[/\\]/.test(path)) return join(home, path.replace(/^(~|%d)/, ''))
    return isAbsolute(path) ? join(path) : join(home, '.ssh', path)
  }
  let filesRead = 0
  const read = async (path: string, outer: Scope, parents: string[]): Promise<void> => {
    const file = await realpath(path).catch(() => path)
    if (parents.includes(file) || parents.length > MAX_INCLUDE_DEPTH) return
    if (++filesRead > MAX_FILES_READ) return
    let scope = outer
    for (const { keyword, values } of (await readLines(file)).map(splitLine)) {
      const [value] = values
      if (keyword === 'host') {
        scope = outer && [...outer, values]
        // An Include inside a Host block counts only for the hosts of that block.
        const reachable = (alias: string): boolean =>
          [...(outer ?? []), values].every((patterns) => matches(patterns, alias))
        for (const alias of values.filter(isAlias).filter(reachable)) config.aliases.add(alias)
      } else if (keyword === 'match') {
        scope = values.join(' ').toLowerCase() === 'all' ? outer : null
      } else if (keyword === 'include') {
        const files = (await Promise.all(values.map(locate).map(expandGlob))).flat()
        for (const included of files) await read(included, scope, [...parents, file])
      } else if (scope && value && SHOWN_KEYWORDS.includes(keyword)) {
        config.settings.push({ keyword, value, scope })
      }
    }
  }
  await read(join(home, '.ssh', 'config'), [], [])
  return config
}

function isAlias(pattern: string): boolean {
  try {
    return parseDestination(pattern).host === pattern
  } catch {
    return false
  }
}

function describe(alias: string, { settings }: Config): string {
  // As in ssh, the first value found wins.
  const [hostname, user, port] = SHOWN_KEYWORDS.map(
    (wanted) =>
      settings.find(
        ({ keyword, scope }) =>
          keyword === wanted && scope.every((patterns) => matches(patterns, alias)),
      )?.value,
  )
  const host = hostname?.replace(/%[h%]/g, (token) => (token === '%h' ? alias : '%')) ?? alias
  const place = port ? `${host.includes(':') ? `[${host}]` : host}:${port}` : host
  return user ? `${user}@${place}` : place
}

export async function listSshHosts(home: string): Promise<SshCandidate[]> {
  const config = await readConfig(home)
  return [...config.aliases].map((alias) => ({ alias, detail: describe(alias, config) }))
}
