import type { Command } from 'commander'
import type { HostSetup } from '../../shared/protocol/remote'
import { changeHostSetup, type SetupChange } from '../platform/service/host-setup'
import { offlineContext } from './offline-context'
import { connectFor, remoteOf } from './remote-link'
import { warn } from './stderr'
import { bundleDir, type CommonOptions, paths, print, verb } from './support'

type ServiceOptions = CommonOptions & { command?: boolean }

async function changeSetup(options: CommonOptions, change: SetupChange): Promise<HostSetup> {
  const host = remoteOf(options)
  if (host) return (await connectFor(options)).call('host.setUp', { host, ...change })
  const loginEnv = await offlineContext().login.base()
  return changeHostSetup({ paths, bundleDir, loginEnv }, change)
}

export function addServiceVerbs(hostGroup: Command): void {
  verb(hostGroup, 'install', 'restore panes at boot, with a user service')
    .option('--command', 'also put "reprise" on your PATH')
    .action(async (options: ServiceOptions) => {
      const setup = await changeSetup(options, { service: true, command: options.command })
      print(options, setup, 'Installed the boot service.')
      for (const warning of setup.warnings) warn(warning)
    })
  verb(hostGroup, 'uninstall', 'remove the user service; a running host keeps running')
    .option('--command', 'also take "reprise" off your PATH')
    .action(async (options: ServiceOptions) => {
      const setup = await changeSetup(options, {
        service: false,
        command: options.command && false,
      })
      print(options, setup, 'The boot service is not installed now.')
    })
}
