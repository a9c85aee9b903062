// Builds the parts that run panes, and connects them: terminals, hooks, jobs and chores.

import { join } from 'node:path'
import { messageOf } from '../../shared/protocol/messages'
import type { McpCommand } from '../agents/descriptor'
import { makePrivateFolder } from '../base/files'
import type { StatePaths } from '../platform/paths'
import { bundleLaunch } from '../platform/service/launch'
import { startHookListener } from './hooks/listener'
import { SessionTracker } from './hooks/session-tracker'
import { TypedLaunches } from './hooks/typed-launch'
import type { Integration } from './launch/integration'
import { ProcessStarts } from './launch/process-starts'
import { PaneCreator } from './pane/create-pane'
import { type JobNeeds, runJob } from './pane/jobs'
import { PaneSet, type PaneSetNeeds } from './pane/pane-set'
import type { FactSources } from './plan/sources'
import { continueAfterLimit } from './prompts/after-limit'
import { DialogWatch } from './prompts/dialog-watch'
import { EntryWatcher } from './prompts/entry-watcher'
import { PromptSender } from './prompts/prompt-sender'
import { ScrollbackFiles } from './store/scrollback'
import type { Terminals } from './terminal/contract'
import { lastColours } from './terminal/last-colours'
import { createTerminals } from './terminal/terminals'
import { Follower } from './watch/follower'
import { Foreground } from './watch/foreground'
import { PaneChores } from './watch/pane-chores'
import { terminalEvents } from './watch/terminal-events'

interface Needs
  extends Pick<PaneSetNeeds, 'open' | 'store' | 'feed' | 'places' | 'log' | 'keep' | 'changed'> {
  paths: StatePaths
  bundleDir: string
  sources: FactSources
  integration: Integration
  putBack: JobNeeds['putBack']
}

export interface PaneParts {
  panes: PaneSet
  creator: PaneCreator
  tracker: SessionTracker
  chores: PaneChores
  terminals: Terminals
  dispose(): Promise<void>
}

/** @returns a promise that shells should wait for */
function installIntegration({ paths, sources, integration, log }: Needs): Promise<unknown> {
  let isFirst = false
  // Reading the settings makes custom agents known, and they get shims too.
  sources.settings()
  try {
    makePrivateFolder(paths.spool)
    isFirst = integration.install()
  } catch (error) {
    log(`Hooks and shell integration could not be written: ${messageOf(error)}`)
  }
  const fromLogin = sources.login.base().then(({ PATH }) => integration.shimAgentsOn(PATH))
  return isFirst ? fromLogin : Promise.resolve()
}

export async function openPaneParts(needs: Needs): Promise<PaneParts> {
  const { paths, bundleDir, open, store, feed, places, log, sources, integration, putBack } = needs
  const { login, stores, settings } = sources
  const shimsReady = installIntegration(needs)
  const tracker = new SessionTracker({
    panes: open,
    store,
    stores,
    login,
    spoolFolder: paths.spool,
  })
  const mcpCommand = (): McpCommand | null => {
    const { argv, env } = bundleLaunch({ paths, bundleDir })
    return settings().mcp ? { argv: [...argv, 'mcp'], env } : null
  }
  const follower = new Follower({ panes: open, stores, login, log })
  const foreground = new Foreground(integration, tracker, follower)
  const typedLaunches = new TypedLaunches({
    ...{ panes: open, stores, integration, login, tracker, log, mcpCommand },
    onDetached: (pane, name, process) => foreground.noteDetachedAgent(pane, name, process),
  })
  // The one step here that can fail, so it comes before any thread or timer.
  const listener = await startHookListener(
    { hook: typedLaunches.hookRoute, launch: typedLaunches.route },
    log,
  )
  const terminals = createTerminals({ workerFile: join(bundleDir, 'mirror-worker.cjs'), log })
  terminals.setColours(lastColours(paths.lastColours))
  const starts = new ProcessStarts({
    ...{ stores, integration, login, settings, shimsReady, mcpCommand },
    hookUrl: listener.url,
    spoolFolder: paths.spool,
  })
  const jobs: JobNeeds = {
    sources,
    panes: open,
    starts,
    putBack,
    ledgers: () => panes.allLedgers(),
    catchUp: (pane) => tracker.catchUp(pane),
  }
  const sender = new PromptSender({
    sources,
    catchUp: jobs.catchUp,
    readNewPrompts: (pane) => follower.readNewPrompts(pane),
    log,
  })
  const dialogs = new DialogWatch(log)
  const entries = new EntryWatcher(log)
  const panes: PaneSet = new PaneSet({
    ...{ open, store, feed, places, log },
    keep: needs.keep,
    changed(pane) {
      sender.tend(pane)
      dialogs.tend(pane)
      continueAfterLimit(pane, settings)
      entries.tend(pane)
      needs.changed(pane)
    },
    screens: new ScrollbackFiles(paths.scrollback),
    runJob: (pane, job) => runJob(jobs, pane, job),
    createTerminal: (pane, saved) =>
      terminals.create({
        size: pane.record.size,
        scrollback: settings().scrollback,
        saved,
        events: terminalEvents(pane, tracker, foreground, log),
      }),
  })
  const chores = new PaneChores({ sources, panes, places, tracker, foreground, follower, log })
  return {
    panes,
    creator: new PaneCreator(sources, panes, places, starts),
    tracker,
    chores,
    terminals,
    async dispose() {
      chores.stop()
      listener.close()
      await terminals.dispose()
    },
  }
}
