// Runs the programs that come with macOS.
import { execFile } from 'node:child_process'

export interface ToolAnswer {
  status: number
  output: string
  complaint: string
}

/** Rejects when the tool does not start, takes too long or is killed. */
export type RunTool = (program: string, args: string[]) => Promise<ToolAnswer>

/** None of the user's variables reach a tool, so its dates have one language and one time zone. */
const TOOL_ENVIRONMENT = { LC_ALL: 'C', TZ: 'UTC0' }
const TIME_LIMIT_MS = 10_000
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024

export function runTool(
  program: string,
  args: string[],
  limitMs = TIME_LIMIT_MS,
): Promise<ToolAnswer> {
  const options = { env: TOOL_ENVIRONMENT, maxBuffer: MAX_OUTPUT_BYTES }
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (error, output, complaint) => {
      clearTimeout(timer)
      const status = error ? error.code : 0
      if (typeof status === 'number') resolve({ status, output, complaint: complaint.trim() })
      else reject(new Error(`${program} failed (${status ?? error?.signal})`))
    })
    // Not execFile's own limit, which waits for the exit: a tool stuck on a dead mount has none.
    const timer = setTimeout(() => {
      child.kill('SIGKILL')
      reject(new Error(`${program} did not answer in ${limitMs / 1000} seconds`))
    }, limitMs)
  })
}
