// What systemd's login manager does to a user's processes at logout and at boot.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { HostSetup } from '../../../shared/protocol/remote'
import { NO_MANAGER_WARNING, NO_SERVICE_WARNING } from '../contract/startup'
import { quoteForSh } from '../posix/quote'
import { parseProperties, runTool } from '../posix/service-tools'

export interface LoginPolicy {
  user: string
  /** The user's services start at boot and outlast logouts. */
  lingers: boolean
  /** Whatever a login started ends with it. */
  killsAtLogout: boolean
}

/** The lists take precedence over the switch; see logind.conf(5). */
export function killsAtLogout(user: string, settings: Record<string, string>): boolean {
  const names = (list = ''): string[] => list.split(' ').filter(Boolean)
  const spared = names(settings.KillExcludeUsers || 'root')
  const only = names(settings.KillOnlyUsers)
  if (spared.includes(user)) return false
  return only.length > 0 ? only.includes(user) : settings.KillUserProcesses === 'yes'
}

export async function readLoginPolicy(user: string): Promise<LoginPolicy> {
  // With no user named, this shows the login manager's own settings.
  const { output } = await runTool('loginctl', ['show-user'])
  return {
    user,
    lingers: existsSync(join('/var/lib/systemd/linger', user)),
    killsAtLogout: killsAtLogout(user, parseProperties(output)),
  }
}

/** Many systems allow this only to an administrator; the warnings then say what to ask for. */
export async function tryToLinger(user: string): Promise<void> {
  await runTool('loginctl', ['--no-ask-password', 'enable-linger', user])
}

export function loginWarnings(
  policy: LoginPolicy,
  service: HostSetup['service'],
  serviceRunsHost: boolean,
): string[] {
  const linger = `"sudo loginctl enable-linger ${quoteForSh(policy.user)}"`
  const warnings: string[] = []
  if (service === 'unsupported') warnings.push(NO_MANAGER_WARNING)
  if (service === 'absent') warnings.push(NO_SERVICE_WARNING)
  if (service === 'installed' && !policy.lingers) {
    warnings.push(`After a reboot, agents stay down until you log in. Run ${linger}.`)
  }
  if (serviceRunsHost && !policy.lingers) {
    warnings.push(`Agents stop when your last login ends, as your services do. Run ${linger}.`)
  }
  if (!serviceRunsHost && policy.killsAtLogout) {
    const steps = [
      ...(policy.lingers ? [] : [linger]),
      ...(service === 'installed' ? [] : ['"reprise host install"']),
      '"reprise host restart"',
    ]
    warnings.push(
      'Agents stop when the login that started them ends, because this machine sets ' +
        `KillUserProcesses. Run ${steps.join(', then ')}.`,
    )
  }
  return warnings
}
