// What systemd and launchd have in common.
import { execFile } from 'node:child_process'
import { STOP_TIMEOUT_SECONDS } from '../../../shared/protocol/state'

/** A planned stop, and time to save and exit after it. */
export const STOP_LIMIT_SECONDS = STOP_TIMEOUT_SECONDS + 15

export interface ToolResult {
  ok: boolean
  output: string
  /** Why it failed, in the tool's words. */
  problem: string
}

interface ToolOptions {
  env?: Record<string, string>
  limitSeconds?: number
}

export function runTool(
  program: string,
  args: string[],
  { env, limitSeconds = 10 }: ToolOptions = {},
): Promise<ToolResult> {
  const options = { env: { ...process.env, ...env }, timeout: limitSeconds * 1000 }
  return new Promise((resolve) =>
    execFile(program, args, options, (error, output, complaint) => {
      const cause = error?.killed ? `${program} did not answer` : (error?.message ?? '')
      resolve({ ok: !error, output, problem: complaint.trim() || cause })
    }),
  )
}

export function requireSuccess({ ok, problem }: ToolResult): void {
  if (!ok) throw new Error(problem)
}

/** Reads the `Name=value` lines of `systemctl show` and `loginctl show-user`. */
export function parseProperties(output: string): Record<string, string> {
  const lines = [...output.matchAll(/^(\w+)=(.*)$/gm)]
  return Object.fromEntries(lines.map(([, name, value]) => [name, value]))
}
