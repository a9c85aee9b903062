import {
  Bell,
  Circle,
  CircleCheckBig,
  CirclePause,
  CircleSlash,
  CircleX,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  MessageCircleMore,
  Moon,
  SquareTerminal,
  Terminal,
  TriangleAlert,
  Unplug,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { MARK_WORDS, type Mark } from '../../shared/protocol/needs'

type Tone = 'plain' | 'accent' | 'success' | 'warning' | 'error'

const LOOKS: Record<Mark, { icon: LucideIcon; tone: Tone }> = {
  question: { icon: MessageCircleMore, tone: 'warning' },
  'not-restored': { icon: TriangleAlert, tone: 'warning' },
  'turns-missing': { icon: TriangleAlert, tone: 'warning' },
  failed: { icon: CircleX, tone: 'error' },
  limited: { icon: Hourglass, tone: 'error' },
  'cut-off': { icon: CircleSlash, tone: 'warning' },
  held: { icon: CirclePause, tone: 'warning' },
  finished: { icon: CircleCheckBig, tone: 'success' },
  command: { icon: SquareTerminal, tone: 'accent' },
  bell: { icon: Bell, tone: 'accent' },
  working: { icon: LoaderCircle, tone: 'accent' },
  idle: { icon: Circle, tone: 'plain' },
  shell: { icon: Terminal, tone: 'plain' },
  asleep: { icon: Moon, tone: 'plain' },
  offline: { icon: Unplug, tone: 'plain' },
}

/** A mark's words alone, in its colour. */
export function StatusWords({ status }: { status: Mark }): ReactNode {
  return (
    <span className="pane-status" data-tone={LOOKS[status].tone}>
      {MARK_WORDS[status]}
    </span>
  )
}

interface StatusMarkProps {
  status: Mark
  withWords?: boolean
}

export function StatusMark({ status, withWords }: StatusMarkProps): ReactNode {
  const { icon: Icon, tone } = LOOKS[status]
  const words = MARK_WORDS[status]
  return (
    <span
      className={`status-mark ${status}`}
      data-tone={tone}
      role="img"
      aria-label={words}
      title={words}
    >
      <Icon />
      {withWords && words}
    </span>
  )
}
