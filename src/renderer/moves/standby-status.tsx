import { Copy, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeStandby, type Standby } from '../../shared/protocol/moves'
import { useHost } from '../host/store'
import { useNow } from '../ui/use-now'
import { openDialog } from '../ui/view-store'

const REDRAW_EVERY_MS = 5000

export function Freshness({ standby }: { standby: Standby }): ReactNode {
  useNow(REDRAW_EVERY_MS)
  const isTroubled = standby.behind > 0 && standby.problems.length > 0
  return (
    <>
      {isTroubled ? <TriangleAlert className="tone-warning" /> : <Copy />}
      <span className="clip">{describeStandby(standby, Date.now())}</span>
    </>
  )
}

export function StandbyStatus(): ReactNode {
  const standby = useHost((state) => state.standby)
  return (
    standby && (
      <button type="button" onClick={() => openDialog({ kind: 'standby' })}>
        <Freshness standby={standby} />
      </button>
    )
  )
}
