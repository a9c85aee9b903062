import {
  Circle,
  CircleCheckBig,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  MessageCircleMore,
  Moon,
  Terminal,
  TriangleAlert,
  Unplug,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { ShownStatus } from '../host/selectors'

const MARKS: Record<ShownStatus, { icon: LucideIcon; words: string }> = {
  working: { icon: LoaderCircle, words: 'Working' },
  waiting: { icon: MessageCircleMore, words: 'Needs you' },
  finished: { icon: CircleCheckBig, words: 'Finished' },
  failed: { icon: CircleX, words: 'Failed' },
  partial: { icon: TriangleAlert, words: 'Turns missing' },
  idle: { icon: Circle, words: 'Idle' },
  shell: { icon: Terminal, words: 'Shell' },
  asleep: { icon: Moon, words: 'Asleep' },
  trouble: { icon: TriangleAlert, words: 'Not restored' },
  offline: { icon: Unplug, words: 'Offline' },
}

export function statusWords(status: ShownStatus): string {
  return MARKS[status].words
}

interface StatusMarkProps {
  status: ShownStatus
  withWords?: boolean
}

export function StatusMark({ status, withWords }: StatusMarkProps): ReactNode {
  const { icon: Icon, words } = MARKS[status]
  return (
    <span className={`status-mark ${status}`} role="img" aria-label={words} title={words}>
      <Icon />
      {withWords && words}
    </span>
  )
}
