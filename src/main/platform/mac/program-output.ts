import { execFile } from 'node:child_process'

/** What a system tool printed, even if it then failed, as `ps` does for a pid that has gone. */
export function outputOf(program: string, args: string[]): Promise<string> {
  const options = {
    env: { ...process.env, LC_TIME: 'C' },
    maxBuffer: 64 * 1024 * 1024,
    timeout: 10_000,
    windowsHide: true,
  }
  return new Promise((resolve) => execFile(program, args, options, (_error, text) => resolve(text)))
}
