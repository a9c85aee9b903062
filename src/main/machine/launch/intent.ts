// From a stored launch to the command and environment that it stands for today. Pure.

import { isDeepStrictEqual } from 'node:util'
import { recogniseAgent, splitEnvironment } from '../../agents/command-line'
import type { AgentDescriptor, Environment, Invocation } from '../../agents/descriptor'
import { maskArguments } from '../../base/secrets'
import { applyRecorded } from '../environment/variables'
import { launcherCommand } from '../settings/launchers'
import type { MachineSettings } from '../settings/machine-settings'
import { commandProblem } from '../settings/unusable-entries'
import type { Launch } from '../store/records'

export interface Intent {
  invocation: Invocation
  /** The program that started the agent, when nothing says that it passes arguments on. */
  unknownWrapper: string | null
  /** It runs through a declared wrapper, which may supply secrets itself. */
  wrapped: boolean
  /** The agent's command in settings has lost its flag for skipping permission prompts. */
  bypassWithdrawn: boolean
  /** The program's words in settings, to try when the recorded program has gone. */
  configuredProgram: string[] | null
  /** The entry in settings that the launch came from has gone bad: what is wrong with it. */
  settingsProblem: string | null
}

export function commandInSettings(
  agent: AgentDescriptor,
  settings: MachineSettings,
  launcherName?: string,
): string[] {
  const usual = settings.agents[agent.id]?.command ?? agent.defaultCommand
  const launcher = launcherName === undefined ? undefined : settings.launchers[launcherName]
  return launcher?.agent === agent.id ? launcherCommand(launcher, agent, usual) : usual
}

export function intentOf(
  launch: Launch,
  agent: AgentDescriptor,
  settings: MachineSettings,
  login: Environment,
): Intent {
  const recognise = (argv: string[] | null): ReturnType<typeof recogniseAgent> => {
    const command = argv && recogniseAgent(argv, settings.wrappers)
    return command?.agent.id === agent.id ? command : null
  }
  const inSettings = commandInSettings(agent, settings, launch.launcher)
  const configured = splitEnvironment(inSettings)
  const configuredCommand = recognise(configured.argv)
  // Secrets that came from settings were not stored, but they are still there.
  const isUnchanged = isDeepStrictEqual(launch.fromSettings, maskArguments(inSettings))
  const env = applyRecorded(login, { ...launch.env, ...(isUnchanged && configured.env) })

  const throughWrapper = recognise(launch.wrapper)
  const direct = (isUnchanged && configuredCommand) || recognise(launch.argv)
  const command = throughWrapper ?? direct
  const [first = '', ...rest] = launch.argv
  const wrapper = direct ? launch.wrapper?.[0] : first
  return {
    invocation: {
      program: command?.program ?? [first],
      args: command?.args ?? rest,
      cwd: launch.cwd,
      env,
      ...(launch.container && { container: { ...launch.container, login } }),
    },
    unknownWrapper: throughWrapper ? null : (wrapper ?? null),
    wrapped: command?.wrapped ?? false,
    bypassWithdrawn:
      launch.fromSettings !== null && !agent.bypassFlag(configuredCommand?.args ?? []),
    configuredProgram: settings.agents[agent.id]?.command
      ? (configuredCommand?.program ?? null)
      : null,
    settingsProblem:
      launch.fromSettings && !isUnchanged
        ? commandProblem(settings, agent.id, launch.launcher)
        : null,
  }
}
