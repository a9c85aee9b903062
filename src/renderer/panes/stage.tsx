import './panes.css'
import type { ReactNode } from 'react'
import { StartPage } from '../agents/start-page'
import { activeTab } from '../host/selectors'
import { useHost } from '../host/store'
import { TabView } from './tab-view'

/** Every tab of every workspace, of which one shows. */
export function Stage(): ReactNode {
  const workspaces = useHost((state) => state.layout.workspaces)
  const activeTabId = useHost((state) => activeTab(state)?.id)
  return (
    <main className="stage">
      {workspaces
        .flatMap((workspace) => workspace.tabs)
        .map((tab) => (
          <TabView key={tab.id} tab={tab} isActive={tab.id === activeTabId} />
        ))}
      {!activeTabId && <StartPage />}
    </main>
  )
}
