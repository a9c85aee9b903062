// Which mistake in the settings, if any, keeps an agent from being started as the user described.
import { HostError } from '../../../shared/protocol/messages'
import type { MachineSettings } from './machine-settings'

function messageFor(settings: MachineSettings, paths: string[]): string | null {
  const path = paths.find((one) => settings.unusable?.[one])
  if (!path) return null
  return `"${path}" in the settings cannot be used (${settings.unusable?.[path]}). Mend it there.`
}

/** A mistake in the description of a custom agent. */
export function definitionProblem(settings: MachineSettings, agent: string): string | null {
  return messageFor(settings, [`customAgents.${agent}`])
}

/** A mistake in the entries that `commandInSettings` would use. */
export function commandProblem(
  settings: MachineSettings,
  agent: string,
  launcher?: string,
): string | null {
  if (launcher === undefined) return messageFor(settings, [`agents.${agent}`])
  const usual = settings.launchers[launcher]?.command ? [] : [`agents.${agent}`]
  return messageFor(settings, [`launchers.${launcher}`, ...usual])
}

/** For a new launch, which would otherwise get the agent's default command in place of the user's. */
export function requireUsable(settings: MachineSettings, agent: string, launcher?: string): void {
  const problem = definitionProblem(settings, agent) ?? commandProblem(settings, agent, launcher)
  if (problem) throw new HostError('failed', problem)
}
