// How a service, or the command on PATH, runs this Reprise on this state folder.
import type { UserInfo } from 'node:os'
import { basename, dirname, join } from 'node:path'
import type { Launch, ServicePlan } from '../contract/startup'
import type { StatePaths } from '../paths'

export interface SetupContext {
  paths: StatePaths
  bundleDir: string
  loginEnv: Record<string, string>
}

const SERVICE_MARK = 'REPRISE_SERVICE'

export function isRunByService(): boolean {
  return process.env[SERVICE_MARK] === '1'
}

/** Setting REPRISE_HOME to the default state folder would move the settings into it. */
function stateVariables({ home, settingsFile }: StatePaths): Record<string, string> {
  if (dirname(settingsFile) === home) return { REPRISE_HOME: home }
  const { XDG_STATE_HOME, XDG_CONFIG_HOME } = process.env
  return { ...(XDG_STATE_HOME && { XDG_STATE_HOME }), ...(XDG_CONFIG_HOME && { XDG_CONFIG_HOME }) }
}

/** Runs this very bundle, on this state folder. */
export function bundleLaunch({ paths, bundleDir }: Omit<SetupContext, 'loginEnv'>): Launch {
  return {
    argv: [process.execPath, join(bundleDir, 'reprise.cjs')],
    env: {
      ...stateVariables(paths),
      ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }),
    },
  }
}

/** The launcher comes first because its path outlasts updates, and a bundle's does not. */
export function commandLaunch(context: SetupContext): Launch {
  const launcher = process.env.REPRISE_LAUNCHER
  return launcher ? { argv: [launcher], env: {} } : bundleLaunch(context)
}

export function servicePlan(context: SetupContext, account: UserInfo<string>): ServicePlan {
  const command = commandLaunch(context)
  return {
    account,
    stateFolder: context.paths.home,
    key: basename(context.paths.runtime),
    command,
    host: { argv: [...command.argv, 'host', 'run'], env: { ...command.env, [SERVICE_MARK]: '1' } },
  }
}
