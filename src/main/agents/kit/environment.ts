import { homedir } from 'node:os'
import type { Environment } from '../descriptor'

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir()
}

export function isSwitchedOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? '')
}
