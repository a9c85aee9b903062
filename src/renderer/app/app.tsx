import { MoveProgress } from '../moves/move-progress'
import './app.css'
import { Tooltip } from 'radix-ui'
import { type ReactNode, useEffect } from 'react'
import { UploadProgress } from '../files/upload-progress'
import { activeWorkspace } from '../host/selectors'
import { useHost, useHostStore } from '../host/store'
import { SshPrompts } from '../remote/ssh-prompts'
import { RestoreBanner } from '../restore/restore-banner'
import { Sidebar } from '../sidebar/sidebar'
import { Stage } from '../stage/stage'
import { Notices } from '../status/notices'
import { StatusBar } from '../status/status-bar'
import { TabBar } from '../tabs/tab-bar'
import { Toasts } from '../ui/toasts'
import { useView } from '../ui/view-store'
import { Dialogs } from './dialogs'
import { LinkBanner, StartupPage } from './link-status'
import { StopProgress } from './stop-progress'

function Workbench(): ReactNode {
  const sidebarShown = useView((view) => view.sidebarShown)
  const isConnected = useHostStore((store) => store.client !== null)
  const workspaceName = useHost((state) => activeWorkspace(state)?.name)
  useEffect(() => {
    document.title = workspaceName ? `${workspaceName} – Reprise` : 'Reprise'
  }, [workspaceName])
  return (
    <div className="workbench" data-connected={isConnected} data-sidebar={sidebarShown}>
      {sidebarShown && <Sidebar />}
      <div className="workbench-centre">
        <TabBar />
        <LinkBanner />
        <Notices />
        <RestoreBanner />
        <Stage />
      </div>
      <StatusBar />
      <Dialogs />
      {isConnected && <SshPrompts />}
    </div>
  )
}

export function App(): ReactNode {
  const hasState = useHostStore((store) => store.state !== null)
  return (
    <Tooltip.Provider delayDuration={500} disableHoverableContent>
      {hasState ? <Workbench /> : <StartupPage />}
      <div className="corner" aria-live="polite">
        <Toasts />
        <UploadProgress />
        <MoveProgress />
        <StopProgress />
      </div>
    </Tooltip.Provider>
  )
}
