import { spawn } from 'node:child_process'
import { text } from 'node:stream/consumers'
import type { StayAwake } from '../contract/platform'

/**
 * For a system tool that keeps the machine awake while the command after it runs. That command is
 * `cat` on a pipe from this process, so the hold also ends if this process is killed.
 */
export function holdByProgram(program: string, args: string[]): StayAwake {
  return (onFailure) => {
    const child = spawn(program, [...args, 'cat'], { stdio: ['pipe', 'ignore', 'pipe'] })
    let isHeld = true
    const fail = (cause: string): void => {
      if (isHeld) onFailure(`${program}: ${cause}`)
      isHeld = false
    }
    const said = text(child.stderr).catch(() => '')
    child.stdin.on('error', () => {})
    child.on('error', (error) => fail(error.message))
    child.on('exit', async (code, signal) =>
      fail((await said).trim() || `it ended with ${signal ?? `status ${code}`}`),
    )
    return () => {
      isHeld = false
      child.stdin.end()
    }
  }
}
