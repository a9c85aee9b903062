import { Inbox, LayoutList, type LucideIcon, Smartphone } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import { lazy, type ReactNode, Suspense, useEffect } from 'react'
import { needsYou } from '../../shared/protocol/needs'
import { LinkBanner, StartupPage } from '../app/link-status'
import { useHost, useHostStore } from '../host/store'
import { InboxView } from '../inbox/inbox-view'
import { Toasts } from '../ui/toasts'
import { useView } from '../ui/view-store'
import { DevicePage } from './device-page'
import { PanePage } from './pane-page'
import { PanesPage } from './panes-page'
import { goTo, useRoute } from './route'

const Dialogs = lazy(async () => ({ default: (await import('../app/dialogs')).Dialogs }))

interface PageButtonProps {
  page: 'inbox' | 'panes' | 'device'
  icon: LucideIcon
  children: ReactNode
}

function PageButton({ page, icon: Icon, children }: PageButtonProps): ReactNode {
  const isShown = useRoute((route) => route.page === page)
  return (
    <button type="button" aria-current={isShown} onClick={() => goTo({ page })}>
      <Icon />
      <span>{children}</span>
    </button>
  )
}

function Screens(): ReactNode {
  const route = useRoute()
  const isConnected = useHostStore(({ client }) => client !== null)
  const hasDialog = useView(({ dialog }) => dialog !== null)
  const count = useHost(({ panes }) => Object.values(panes).filter(needsYou).length)
  useEffect(() => {
    document.title = count > 0 ? `(${count}) Reprise` : 'Reprise'
    navigator.setAppBadge?.(count).catch(() => {})
  }, [count])
  return (
    <div className="phone-screens" data-connected={isConnected}>
      <LinkBanner />
      <main>
        {route.page === 'inbox' && <InboxView isHome />}
        {route.page === 'panes' && <PanesPage />}
        {route.page === 'device' && <DevicePage />}
        {route.page === 'pane' && (
          <PanePage key={route.pane} paneId={route.pane} view={route.view} />
        )}
      </main>
      {route.page !== 'pane' && (
        <nav className="phone-pages" aria-label="Pages">
          <PageButton page="inbox" icon={Inbox}>
            Inbox{count > 0 && ` (${count})`}
          </PageButton>
          <PageButton page="panes" icon={LayoutList}>
            Panes
          </PageButton>
          <PageButton page="device" icon={Smartphone}>
            This device
          </PageButton>
        </nav>
      )}
      <Suspense>{hasDialog && <Dialogs />}</Suspense>
    </div>
  )
}

export function Phone(): ReactNode {
  const hasState = useHostStore(({ state }) => state !== null)
  return (
    <Tooltip.Provider delayDuration={500} disableHoverableContent>
      {hasState ? <Screens /> : <StartupPage />}
      <div className="corner" aria-live="polite">
        <Toasts />
      </div>
    </Tooltip.Provider>
  )
}
