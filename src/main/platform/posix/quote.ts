import type { CommandInFolder } from '../contract/programs'

export function quoteForSh(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

export function shLine(words: string[]): string {
  return words.map(quoteForSh).join(' ')
}

export function shLineInFolder({ cwd, variables, argv }: CommandInFolder): string {
  const settings = variables.length > 0 ? ['env', ...variables.map((pair) => pair.join('='))] : []
  return `cd ${quoteForSh(cwd)} && ${shLine([...settings, ...argv])}`
}
