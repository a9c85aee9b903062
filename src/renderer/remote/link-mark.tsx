import './remote.css'
import {
  CircleArrowUp,
  CircleOff,
  Hourglass,
  Link2,
  LoaderCircle,
  type LucideIcon,
  Unplug,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { LinkState } from '../../shared/protocol/remote'

const MARKS: Record<LinkState, { icon: LucideIcon; words: string }> = {
  connecting: { icon: LoaderCircle, words: 'Connecting' },
  connected: { icon: Link2, words: 'Connected' },
  stalled: { icon: Hourglass, words: 'Stalled' },
  updating: { icon: CircleArrowUp, words: 'Updating' },
  offline: { icon: Unplug, words: 'Offline' },
  stopped: { icon: CircleOff, words: 'Disconnected' },
}

export function linkWords(state: LinkState): string {
  return MARKS[state].words
}

export function LinkMark({
  state,
  withWords,
}: {
  state: LinkState
  withWords?: boolean
}): ReactNode {
  const { icon: Icon, words } = MARKS[state]
  return (
    <span className={`status-mark link-${state}`} role="img" aria-label={words}>
      <Icon />
      {withWords && words}
    </span>
  )
}
