import { Inbox } from 'lucide-react'
import type { ReactNode } from 'react'
import { needsYou } from '../../shared/protocol/needs'
import { runCommand } from '../commands/run-command'
import { keysOf } from '../host/keys'
import { allPanes } from '../host/selectors'
import { useHost } from '../host/store'
import { Hint } from '../ui/button'
import { useCover } from '../ui/cover'

export function InboxRow(): ReactNode {
  const count = useHost((state) => allPanes(state).filter(needsYou).length)
  const isOpen = useCover(({ isInbox }) => isInbox)
  return (
    <Hint text="All that needs you" keys={keysOf('agent.overview')}>
      <button
        type="button"
        className="sidebar-row inbox-row"
        aria-pressed={isOpen}
        onClick={() => runCommand('agent.overview')}
      >
        <Inbox />
        <span className="grow">Inbox</span>{' '}
        {count > 0 && <span className="chip accent">{count}</span>}
      </button>
    </Hint>
  )
}
