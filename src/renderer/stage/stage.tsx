import { PortWatch } from './ports'
import '../panes/panes.css'
import { lazy, type ReactNode, Suspense, useEffect } from 'react'
import { StartPage } from '../agents/start-page'
import { activeTab } from '../host/selectors'
import { useHost } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { useCover, useUncoverOnPaneUse } from '../ui/cover'
import { TabView } from './tab-view'

const Reader = lazy(async () => ({ default: (await import('../history/reader')).Reader }))
const InboxView = lazy(async () => ({ default: (await import('../inbox/inbox-view')).InboxView }))

/** Every tab of every workspace, of which one shows. */
export function Stage(): ReactNode {
  const workspaces = useHost((state) => state.layout.workspaces)
  const activeTabId = useHost((state) => activeTab(state)?.id)
  const { reading, isInbox } = useCover()
  const isCovered = reading !== null || isInbox
  useUncoverOnPaneUse()
  useEffect(() => {
    if (!isCovered) focusTerminalIfFree()
  }, [isCovered])
  return (
    <main className="stage">
      <div className="stage-tabs" inert={isCovered}>
        {workspaces
          .flatMap((workspace) => workspace.tabs)
          .map((tab) => (
            <TabView key={tab.id} tab={tab} isActive={tab.id === activeTabId} />
          ))}
        {!activeTabId && <StartPage />}
      </div>
      <PortWatch />
      <Suspense>
        {isInbox && <InboxView />}
        {reading && <Reader reading={reading} />}
      </Suspense>
    </main>
  )
}
