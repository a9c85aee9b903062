// Command lines as people write them for `sh`. Nothing here runs a shell.
import { homedir } from 'node:os'
import { type ParseEntry, parse } from 'shell-quote'
import type { LineSyntax } from '../contract/programs'
import { shLine, shLineInFolder } from './quote'

/** Escaped characters and single quotes. Double quotes are matched only to keep their contents. */
const LITERAL_PARTS = /\\.|'[^']*'|("(?:\\.|[^"\\])*")/g

function expandHome(word: string): string {
  return word.replace(/^(\w+=)?~(?=\/|$)/, (_match, name = '') => name + homedir())
}

function tokensOf(line: string, env: Record<string, string>): ParseEntry[] {
  const valueFor = (name: string): string => (Object.hasOwn(env, name) && env[name]) || ''
  try {
    return parse(line, valueFor)
  } catch {
    // shell-quote throws on an expansion such as `${a:-$(b)}`. The other words still tell what ran.
    return parse(line.replace(/\$+\{/g, '{'), valueFor)
  }
}

/** The words of each simple command in a line, with variables from `env` filled in. */
export function splitCommands(line: string, env: Record<string, string>): string[][] {
  const commands: string[][] = [[]]
  for (const token of tokensOf(line, env)) {
    if (typeof token === 'string') commands.at(-1)?.push(expandHome(token))
    else if ('pattern' in token) commands.at(-1)?.push(token.pattern)
    else if ('op' in token) commands.push([])
  }
  return commands
}

function split(line: string): string[] | null {
  if (/[$`]/.test(line.replace(LITERAL_PARTS, '$1'))) return null
  const [words = [], ...others] = splitCommands(line, {})
  return others.length > 0 ? null : words
}

export const shLines: LineSyntax = { split, join: shLine, inFolder: shLineInFolder }
