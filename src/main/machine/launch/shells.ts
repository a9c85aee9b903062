// Tells shells from the scripts that they run, and finds what stands between a shell and an agent.
import { isAbsolute } from 'node:path'
import { recogniseAgent, splitEnvironment } from '../../agents/command-line'
import type { Environment } from '../../agents/descriptor'
import { underOwnName } from '../../agents/shared-names'
import { splitCommands } from '../../agents/words'
import { type ProcessInfo, type ProcessSnapshot, processTable } from '../../platform/processes'
import { findProgram, isInteractiveShell, programName, SHELL_NAMES } from '../../platform/programs'

/** They run the rest of the line as it is, so leaving them out changes nothing that matters. */
const TRANSPARENT = ['command', 'exec', 'time', 'noglob', 'nocorrect', 'and', 'or']

const SHIM_FILE = /[\\/](reprise-shims[\\/]|shell[\\/]launch\.sh$|integration[\\/]shim\.cjs$)/

/** A shim or its client, on the way to starting an agent. */
export function isShim({ argv }: ProcessInfo): boolean {
  return argv.slice(0, 2).some((word) => SHIM_FILE.test(word))
}

/** The cmd in which a shim, or the host, runs a line that is kept in a variable. */
export function isOwnCmd({ argv }: ProcessInfo): boolean {
  return programName(argv[0] ?? '') === 'cmd' && /^%REPRISE_(RUN|BATCH)%/.test(argv.at(-1) ?? '')
}

/** The batch file that a cmd runs, with its arguments. A PowerShell script may have one beside it. */
function batchCommandOf([program = '', ...args]: string[]): string[] | null {
  const flag = { cmd: /^\/c$/i, powershell: /^-file$/i, pwsh: /^-file$/i }[programName(program)]
  const at = flag ? args.findIndex((word) => flag.test(word)) : -1
  const [script = '', ...rest] = args.slice(at + 1)
  const batch = script.replace(/\.ps1$/i, '.cmd')
  const isBatch = at >= 0 && /\.(cmd|bat)$/i.test(batch)
  return isBatch && (batch === script || findProgram(batch, {}, '/')) ? [batch, ...rest] : null
}

/**
 * The shell that the user types into. That is the pane's first process, unless a start-up file has
 * replaced it with a terminal wrapper, which runs another shell on a PTY of its own.
 */
export async function shellInUse(
  first: ProcessInfo,
  { list }: ProcessSnapshot,
): Promise<ProcessInfo> {
  if (isInteractiveShell(first.argv)) return first
  // A program that the user exec'd, such as an editor with a terminal in it, is no wrapper.
  if (await processTable.variable(first.pid, 'REPRISE_COMMAND')) return first
  const isInner = ({ parent, foregroundGroup, argv }: ProcessInfo): boolean =>
    parent === first.pid &&
    foregroundGroup !== null &&
    foregroundGroup !== first.foregroundGroup &&
    isInteractiveShell(argv)
  return (await list()).find(isInner) ?? first
}

/** A process's command as its user would type it: `./start.sh`, not `/bin/sh ./start.sh`. */
export function commandOfProcess({ argv }: ProcessInfo): string[] {
  const [program = '', script = '-'] = argv
  // Programs that set their own title, as npm does, leave one argument with spaces in it.
  if (argv.length === 1 && !isAbsolute(program)) return program.split(' ').filter(Boolean)
  const runsScript = SHELL_NAMES.includes(programName(program)) && !script.startsWith('-')
  const isScript = runsScript && script.includes('/') && findProgram(script, {}, '/')
  return underOwnName(batchCommandOf(argv) ?? (isScript ? argv.slice(1) : argv), {}, '/')
}

/**
 * The program that the user typed, when that was not the agent. It covers a script that ends by
 * exec-ing the agent, and so leaves no process of its own.
 */
export function typedWrapper(line: string, env: Environment, cwd: string): string[] | null {
  const commands = splitCommands(line, env).map((words) => {
    const start = words.findIndex((word) => !TRANSPARENT.includes(word))
    return underOwnName(splitEnvironment(words.slice(Math.max(start, 0))).argv, env, cwd)
  })
  if (commands.some((words) => recogniseAgent(words, {}))) return null
  const [word, ...args] = commands.findLast((words) => words.length > 0) ?? []
  // Anything else is a function or an alias, which ran inside the shell.
  const file = word && findProgram(word, env, cwd)
  if (!word || !file || isInteractiveShell([word, ...args])) return null
  return [word.includes('/') ? file : word, ...args]
}
