import { History, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { Button, IconButton } from '../ui/button'
import { openDialog } from '../ui/view-store'
import { isTrouble, summaryOf } from './wording'

export function RestoreBanner(): ReactNode {
  const report = useHost((state) => state.report)
  if (!report || report.dismissed || report.panes.length === 0) return null
  const hasTrouble =
    report.lost || report.panes.some(({ restore }) => isTrouble(restore) || restore.cutOff)
  return (
    <section
      className={hasTrouble ? 'banner warning' : 'banner'}
      aria-label="Restore summary"
      data-area
    >
      {hasTrouble ? <TriangleAlert /> : <History />}
      <p className="grow" role="status">
        {summaryOf(report)}
      </p>
      {report.asking && (
        <Button variant="primary" onClick={() => callHost('restore.run', {})}>
          Restore session
        </Button>
      )}
      <Button onClick={() => openDialog({ kind: 'report' })}>
        {report.asking ? 'Choose panes…' : 'Details'}
      </Button>
      <IconButton icon={X} label="Dismiss" onClick={() => callHost('restore.dismiss', {})} />
    </section>
  )
}
