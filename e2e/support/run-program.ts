import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import { buffer } from 'node:stream/consumers'

export interface CliResult {
  /** As a shell gives it: 128 plus the signal's number for a program that a signal ended. */
  status: number
  stdout: string
  stderr: string
}

export interface RunOptions {
  cwd?: string
  env?: Record<string, string>
  input?: string
}

/** Rejects if the program cannot be started. */
export async function runProgram(
  [program = '', ...words]: string[],
  { input, ...options }: RunOptions,
): Promise<CliResult> {
  const child = spawn(program, words, options)
  // A program may end without reading its input.
  child.stdin.on('error', () => {}).end(input)
  const [[code, signal], stdout, stderr] = await Promise.all([
    once(child, 'close'),
    buffer(child.stdout),
    buffer(child.stderr),
  ])
  const status = code ?? 128 + constants.signals[signal as NodeJS.Signals]
  return { status, stdout: stdout.toString(), stderr: stderr.toString() }
}
