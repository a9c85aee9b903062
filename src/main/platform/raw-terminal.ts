import { spawnSync } from 'node:child_process'
import { IS_POSIX } from './programs'

/**
 * Passes bytes both ways as they are.
 * @returns a function that puts the terminal back as it was
 */
export function enterRawMode(): () => void {
  process.stdin.setRawMode(true)
  // Node's raw mode still turns a line feed into a new line, which moves a program's cursor.
  if (IS_POSIX) spawnSync('stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] })
  return () => void process.stdin.setRawMode(false)
}
