import { RecentFolders } from './recent-folders'
import './agents.css'
import { FolderOpen, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import icon from '../../../resources/icons/icon.svg'
import { runCommand } from '../commands/run-command'
import { OutsideAgentsOffer } from '../history/outside-agents'
import { keysOf } from '../host/keys'
import { agentsOn, folderWithHost } from '../host/per-host'
import { activeHost, activeWorkspace } from '../host/selectors'
import { useHost } from '../host/store'
import { startAgent, startShell } from '../panes/create-pane'
import { Button } from '../ui/button'
import { LaunchList } from './launch-list'
import { LookAgainButton } from './look-again-button'

/** Shown on the first run, and in a workspace with no panes. */
export function StartPage(): ReactNode {
  const workspace = useHost(activeWorkspace)
  const lacksAgents = useHost((state) =>
    agentsOn(state, activeHost(state)).some(({ path }) => !path),
  )
  const canReopen = useHost((state) => state.closedPanes.length > 0)
  const folder = useHost((state) => (workspace ? folderWithHost(state, workspace) : '~'))
  return (
    <div className="start-page" data-area>
      <div className="start-column">
        <header>
          <img src={icon} alt="" />
          <div className="grow">
            <h1 className="clip">{workspace?.name ?? 'Welcome to Reprise'}</h1>
            <p>Every pane comes back with its conversation, even after a reboot.</p>
          </div>
        </header>
        <div className="buttons">
          <Button
            variant={workspace ? 'plain' : 'primary'}
            onClick={() => runCommand('workspace.open')}
          >
            <FolderOpen /> Open folder…
          </Button>
          <Button onClick={() => runCommand('remote.connect')}>
            <Server /> Connect over SSH…
          </Button>
          {canReopen && (
            <Button onClick={() => runCommand('pane.reopen')}>Reopen closed pane</Button>
          )}
        </div>
        {!workspace && <RecentFolders />}
        <h2 className="launch-heading clip">
          Start in {folder === '~' ? 'your home folder' : folder}
        </h2>
        <LaunchList onPick={(agent) => (agent ? startAgent(agent, {}) : startShell({}))} />
        <OutsideAgentsOffer />
        {lacksAgents && <LookAgainButton />}
        <p className="start-tip">
          <kbd>{keysOf('app.shortcuts')}</kbd> lists the keyboard shortcuts.
        </p>
      </div>
    </div>
  )
}
