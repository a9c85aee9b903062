// What every verb shares: output, the connection, and checks on arguments.

import { type Command, type CommandOptions, InvalidArgumentError } from 'commander'
import { HostClient } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'
import { statePaths } from '../platform/paths'
import { connectToHost } from '../platform/socket'
import { failWith, printable, warn } from './stderr'

export const paths = statePaths(process.env)
export const bundleDir = __dirname

export interface CommonOptions {
  json?: boolean
  host?: string
}

/** Adds a verb with the options that all verbs take. */
export function verb(
  parent: Command,
  usage: string,
  description: string,
  options?: CommandOptions,
): Command {
  return parent
    .command(usage, options)
    .description(description)
    .option('--json', 'print one JSON value')
    .option('--host <name>', 'a remote to act on, or "local"')
}

export function print(options: { json?: boolean }, value: unknown, text: string): void {
  const output = options.json ? JSON.stringify(value, null, 2) : printable(text)
  if (output) process.stdout.write(`${output}\n`)
}

/** Ends `host stop`, which fails if anything was not saved or did not end. */
export function printStopped(options: CommonOptions, problems: string[]): void {
  const text = problems.length > 0 ? 'Stopped, but not cleanly.' : 'Stopped.'
  print(options, { running: false, stopped: true, problems }, text)
  failWith(problems)
}

/** For a name, title or message that must not break the line that it is put in. */
export function oneLine(text: string): string {
  return printable(text.replace(/[\t\n\r\u2028\u2029]+/g, ' '))
}

/** Lines columns up by the cells that a terminal gives each character. */
export function table(rows: string[][]): string {
  // Loaded on first use: its Unicode tables would slow the start of every command, and of the host.
  const { default: stringWidth }: typeof import('string-width') = require('string-width')
  const shown = rows.map((row) => row.map(oneLine))
  const widths: number[] = []
  for (const row of shown)
    for (const [column, cell] of row.entries())
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell))
  return shown.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}

export function seconds(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text)
  if (value >= 0 && value <= 86_400) return value
  throw new InvalidArgumentError('Give a number of seconds, up to 86400.')
}

export function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number above zero.')
}

export async function connectIfRunning(
  onUnsaved?: (problem: string) => void,
): Promise<HostClient | null> {
  const channel = await connectToHost(paths)
  return channel && new HostClient(channel, onUnsaved)
}

const warnedOf = new Set<string>()

function warnOnce(problem: string): void {
  if (!warnedOf.has(problem)) warn(problem)
  warnedOf.add(problem)
}

export async function connect(): Promise<HostClient> {
  const client = await connectIfRunning(warnOnce)
  if (client) return client
  const fix = 'Open the window with "reprise", or run "reprise host start".'
  throw new HostError('disconnected', `No host is running. ${fix}`)
}
