import './panes.css'
import { lazy, type ReactNode, Suspense } from 'react'
import { StartPage } from '../agents/start-page'
import { useHistory } from '../history/history-store'
import { activeTab } from '../host/selectors'
import { useHost } from '../host/store'
import { TabView } from './tab-view'

const Reader = lazy(async () => ({ default: (await import('../history/reader')).Reader }))

/** Every tab of every workspace, of which one shows. */
export function Stage(): ReactNode {
  const workspaces = useHost((state) => state.layout.workspaces)
  const activeTabId = useHost((state) => activeTab(state)?.id)
  const reading = useHistory((store) => store.reading)
  return (
    <main className="stage">
      <div className="stage-tabs" inert={reading !== null}>
        {workspaces
          .flatMap((workspace) => workspace.tabs)
          .map((tab) => (
            <TabView key={tab.id} tab={tab} isActive={tab.id === activeTabId} />
          ))}
        {!activeTabId && <StartPage />}
      </div>
      <Suspense>{reading && <Reader reading={reading} />}</Suspense>
    </main>
  )
}
