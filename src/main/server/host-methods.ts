// The calls about the host itself: its state, its settings and its stop.

import type { HOST_METHODS } from '../../shared/protocol/host-methods'
import { HostError } from '../../shared/protocol/messages'
import type { MethodOn } from '../../shared/protocol/methods'
import { listedPaneSchema } from '../../shared/protocol/pane-schemas'
import { themeOf } from '../../shared/terminal/schemes'
import { findPane } from '../machine/host/find-pane'
import type { StateFeed } from '../machine/host/state-feed'
import type { StatePaths } from '../platform/paths'
import type { HostHandlers } from './caller'
import { addClientAgents } from './settings/client-agents'
import { changeSetting } from './settings/settings-file'

interface Needs {
  paths: StatePaths
  feed: StateFeed
  /** Reads the settings again if their file has changed. */
  refreshSettings(): void
  agentsDefined(): void
  stop(timeoutSeconds?: number): Promise<string[]>
}

type HostMethod = Extract<keyof typeof HOST_METHODS, MethodOn<'host'>> | 'pane.get' | 'pane.list'

export function hostMethods(needs: Needs): HostHandlers<HostMethod> {
  const { paths, feed } = needs
  return {
    'host.info': () => feed.state.info,
    'host.ping': () => ({ clock: performance.now() }),
    'host.stop': async ({ timeoutSeconds }) => ({ problems: await needs.stop(timeoutSeconds) }),
    'state.get': (_params, { view }) => ({ ...feed.state, layout: view.shown }),
    'pane.list': () => Object.values(feed.state.panes).map((pane) => listedPaneSchema.parse(pane)),
    'pane.get': ({ pane }) => findPane(feed.state, pane),
    'restore.report': () => feed.state.report,
    'settings.set': ({ path, value }) => {
      changeSetting(paths.settingsFile, path, value)
      needs.refreshSettings()
    },
    'scheme.import': async ({ fileName, base64 }) => {
      const { readScheme } = await import('./settings/scheme-files')
      const palette = readScheme(fileName, Buffer.from(base64, 'base64'))
      const [name, theme] = [fileName.replace(/(?<=.)\.(itermcolors|conf)$/i, ''), themeOf(palette)]
      changeSetting(paths.settingsFile, ['schemes', name], palette)
      changeSetting(paths.settingsFile, [`${theme}Scheme`], name)
      needs.refreshSettings()
      return { name, theme }
    },
    'agents.define': ({ agents }) => {
      const problems = addClientAgents(paths.clientAgents, agents)
      needs.agentsDefined()
      if (problems.length > 0) throw new HostError('invalid', problems.join('; '))
    },
  }
}
