// What keeps this machine's agents up when nobody is connected.
import { homedir, type UserInfo, userInfo } from 'node:os'
import { messageOf } from '../../../shared/protocol/messages'
import type { HostSetup } from '../../../shared/protocol/remote'
import { pollUntil } from '../../base/async'
import { NO_MANAGER_WARNING, type ServiceReport, type UserService } from '../contract/startup'
import type { StatePaths } from '../paths'
import { connectToHost } from '../socket'
import { system } from '../this-system'
import { type SetupContext, servicePlan } from './launch'
import { installCommand, removeCommand, reportCommand } from './path-command'
import { isSameFile } from './same-file'

export type { SetupContext }

export interface SetupChange {
  command?: boolean
  service?: boolean
}

const START_LIMIT_MS = 30_000
const STATE_CHECK_MS = 500

/** Null under a borrowed HOME, since the service manager serves the account's real one. */
function ownAccount(): UserInfo<string> | null {
  try {
    const account = userInfo()
    return isSameFile(account.homedir, homedir()) ? account : null
  } catch {
    // A container's user may have no account entry.
    return null
  }
}

function userService(context: SetupContext): UserService | null {
  const account = ownAccount()
  return account && system.startup.service(servicePlan(context, account))
}

async function readHostSetup(context: SetupContext): Promise<HostSetup> {
  const unsupported: ServiceReport = { service: 'unsupported', warnings: [NO_MANAGER_WARNING] }
  const { service, warnings } = (await userService(context)?.report()) ?? unsupported
  const { command, warnings: pathWarnings } = reportCommand(context)
  return { command, service, warnings: [...warnings, ...pathWarnings] }
}

async function installService(context: SetupContext): Promise<void> {
  const service = userService(context)
  if (service) return service.install()
  throw new Error(
    "it needs the home folder to be your account's own. Have your system run " +
      '"reprise host start" at boot instead',
  )
}

/** One part's failure does not keep the other from being done. A running host is left running. */
export async function changeHostSetup(
  context: SetupContext,
  { command, service }: SetupChange,
): Promise<HostSetup> {
  const failures: string[] = []
  const attempt = async (what: string, step: () => Promise<void> | void): Promise<void> => {
    try {
      await step()
    } catch (error) {
      failures.push(`Could not ${what}: ${messageOf(error).replace(/\.$/, '')}.`)
    }
  }
  if (command) await attempt('put "reprise" on your PATH', () => installCommand(context))
  if (command === false) await attempt('take "reprise" off your PATH', removeCommand)
  if (service) await attempt('install the boot service', () => installService(context))
  if (service === false) {
    await attempt('remove the boot service', () => userService(context)?.uninstall())
  }
  if (failures.length > 0) throw new Error(failures.join(' '))
  return readHostSetup(context)
}

async function hostAnswers(paths: StatePaths): Promise<boolean> {
  const channel = await connectToHost(paths)
  channel?.close()
  return channel !== null
}

/**
 * Has the service start the host, which then belongs to no login.
 * @returns true once a host answers; false when there is no usable service, or its host failed
 */
export async function startThroughService(context: SetupContext): Promise<boolean> {
  const service = userService(context)
  const answers = (): Promise<boolean> => hostAnswers(context.paths)
  const deadline = performance.now() + START_LIMIT_MS
  // Twice: a start does nothing while the last host, which no longer answers, has yet to exit.
  for (let tries = 0; tries < 2 && (await service?.start()); tries++) {
    do {
      if (await pollUntil(answers, STATE_CHECK_MS)) return true
    } while (performance.now() < deadline && (await service?.isRunning()))
  }
  return false
}
