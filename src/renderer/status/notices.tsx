import { CircleAlert, Info, type LucideIcon, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Notice } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { IconButton } from '../ui/button'

const ICONS: Record<Notice['level'], LucideIcon> = {
  info: Info,
  warning: TriangleAlert,
  error: CircleAlert,
}

export function Notices(): ReactNode {
  const notices = useHost((state) => state.notices)
  return notices.map(({ id, level, message, dismissable }) => {
    const Icon = ICONS[level]
    return (
      <div key={id} className={`banner ${level}`} data-area>
        <Icon />
        <p className="grow prose" role={level === 'info' ? 'status' : 'alert'}>
          {message}
        </p>
        {dismissable && (
          <IconButton
            icon={X}
            label="Dismiss"
            onClick={() => callHost('notice.dismiss', { noticeId: id })}
          />
        )}
      </div>
    )
  })
}
