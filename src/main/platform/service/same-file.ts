import { realpathSync } from 'node:fs'

/** Sees through symbolic links. False when either is missing. */
export function isSameFile(one: string, other: string): boolean {
  try {
    return realpathSync(one) === realpathSync(other)
  } catch {
    return false
  }
}
