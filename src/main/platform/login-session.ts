// What depends on how this process was started: from a terminal, the desktop, a service or ssh.
import type { Environment } from './contract/programs'
import { system } from './this-system'

export function withMissingVariables(env: Environment): Environment {
  return { ...env, ...system.missingVariables?.(env) }
}

export async function sessionWarnings(): Promise<string[]> {
  return (await system.sessionWarnings?.()) ?? []
}
