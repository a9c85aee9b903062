// Where the test command has put the programs that only a few tests run.
import { join } from 'node:path'

export function bashPreexec(version: '0.4.1' | '0.7.0'): string {
  const folder = process.env.REPRISE_BASH_PREEXEC
  if (!folder) throw new Error('Run this with "npm test -- e2e", which installs bash-preexec.')
  return join(folder, `${version}.sh`)
}

/** @param tag the test must have it in its title, as `@conda` or `@amp`, to get the program */
export function extraTool(tag: 'conda' | 'amp', name: string): string {
  const variable = `REPRISE_${tag.toUpperCase()}`
  const folder = process.env[`${variable}_TOOLS`]
  const problem = process.env[`${variable}_PROBLEM`] ?? 'Run this with "npm test -- e2e".'
  if (!folder) throw new Error(`${name} is not installed. ${problem}`)
  return join(folder, name)
}
