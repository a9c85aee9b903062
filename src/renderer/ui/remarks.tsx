import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'

/** The host's words on a pane: one message and any warnings. */
export function Remarks({
  message,
  warnings,
}: {
  message: string | null
  warnings: string[]
}): ReactNode {
  return (
    <>
      {message && <p className="prose">{message}</p>}
      {warnings.map((warning) => (
        <p key={warning} className="prose remark-warning">
          <TriangleAlert className="tone-warning" role="img" aria-label="Warning" />
          {warning}
        </p>
      ))}
    </>
  )
}
