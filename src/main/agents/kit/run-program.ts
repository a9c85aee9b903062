import { spawn } from 'node:child_process'
import { stripVTControlCharacters } from 'node:util'
import { killGroup } from '../../platform/process-group'
import { findProgram, IS_POSIX, startOf } from '../../platform/programs'
import { withoutPtys } from '../../platform/pty'
import type { Invocation, ProgramOutput } from '../invocation'
import { enclosed } from './container'

export type { ProgramOutput }

export interface RunOptions {
  input?: string
  /** Of `input` and standard output. `latin1` gives one character for each byte. */
  encoding?: 'utf8' | 'latin1'
  /** Keeps the program's input open, and ends the program once its output passes this test. */
  isDone?(stdout: string): boolean
  signal?: AbortSignal
}

/** A command takes a second or two, but `npx` may first have to fetch the agent. */
const COMMAND_LIMIT_MS = 60_000
const MAX_OUTPUT_LENGTH = 64 * 1024 * 1024
/** A background job that the program started can hold the output open for ever. */
const LAST_OUTPUT_MS = 500

/** The end of what a program printed, for an error message. */
export function lastWords({ stdout, stderr }: ProgramOutput): string {
  const lines = stripVTControlCharacters(stderr.trim() || stdout.trim()).split('\n')
  return lines.slice(-3).join(' ').slice(-500)
}

/** Why a command failed, to follow a colon. Of a Python traceback, only the exception is kept. */
export function causeIn(output: ProgramOutput): string {
  const stderr = stripVTControlCharacters(output.stderr)
  const traceback = stderr.split('Traceback (most recent call last):').slice(1).at(-1)
  const exception = traceback?.split('\n').find((line) => /^\S/.test(line))
  if (exception) return `it crashed with ${exception.trim().slice(0, 500)}`
  return lastWords(output).replace(/^error:\s*/i, '') || 'it gave no cause.'
}

/** Runs an agent's program with no terminal. Rejects only if it cannot start, or is cut short. */
export function runProgram(
  invocation: Invocation,
  {
    input = '',
    encoding = 'utf8',
    isDone,
    signal = AbortSignal.timeout(COMMAND_LIMIT_MS),
  }: RunOptions = {},
): Promise<ProgramOutput> {
  const { program, args, cwd, env } = enclosed(invocation)
  const [word = '', ...words] = [...program, ...args]
  const file = findProgram(word, env, cwd)
  if (!file) return Promise.reject(new Error(`"${word}" was not found.`))
  const stdio = withoutPtys<'pipe'>(['pipe', 'pipe', 'pipe'])
  const output: ProgramOutput = { status: null, stdout: '', stderr: '' }

  return new Promise<ProgramOutput>((resolve, reject) => {
    signal.throwIfAborted()
    const start = startOf({ file, args: words, env }, cwd)
    // On Windows, each program that a detached one starts would open a console window.
    const options = { cwd, env: start.env, stdio, detached: IS_POSIX, windowsHide: true }
    const child = spawn(start.file, start.args, options)
    const cutShort = (): void => {
      const isLate = signal.reason?.name === 'TimeoutError'
      reject(new Error(`${word} ${isLate ? 'did not answer in time' : 'was stopped'}.`))
      killGroup(child)
    }
    signal.addEventListener('abort', cutShort)
    const finish = (): void => {
      signal.removeEventListener('abort', cutShort)
      resolve(output)
    }
    child.on('error', (error) => reject(new Error(`${word} did not start: ${error.message}`)))
    child.on('exit', (status) => {
      output.status = status
      setTimeout(finish, LAST_OUTPUT_MS).unref()
    })
    child.on('close', finish)
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.setEncoding(name === 'stdout' ? encoding : 'utf8').on('data', (text: string) => {
        if (output[name].length < MAX_OUTPUT_LENGTH) output[name] += text
        if (name === 'stdout' && isDone?.(output.stdout)) killGroup(child)
      })
    }
    // A broken pipe means that the program has ended, which its status reports.
    child.stdin?.on('error', () => {})
    if (isDone) child.stdin?.write(input, encoding)
    else child.stdin?.end(input, encoding)
  })
}
