// What keeps one host's part of the list from being whole.
import { CloudOff, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { callHost } from '../host/connection'
import { onHost } from '../host/per-host'
import { Button } from '../ui/button'
import { fullTime } from '../ui/times'
import type { HostAnswer } from './history-store'

export function HostRemarks({ host, answer }: { host: string; answer?: HostAnswer }): ReactNode {
  const { indexing, stale, problems = [] } = answer?.list ?? {}
  return (
    <>
      {indexing && (
        <div className="history-remark stack" role="status">
          Indexing{onHost(host)}: {indexing.done.toLocaleString()} of{' '}
          {indexing.total.toLocaleString()}
          <progress value={indexing.done} max={indexing.total} />
        </div>
      )}
      {stale && (
        <div className="history-remark" role="status" title={stale.reason}>
          <CloudOff className="tone-warning" />
          <p className="grow">
            {host} is out of reach.{' '}
            {stale.at
              ? `Its list is stale, from ${fullTime(stale.at)}.`
              : 'Its sessions are not listed.'}
          </p>
          <Button onClick={() => callHost('remote.reconnect', { host })}>Reconnect</Button>
        </div>
      )}
      {[...new Set([...problems, ...(answer?.failure ? [answer.failure] : [])])].map((problem) => (
        <div key={problem} className="history-remark" role="alert">
          <TriangleAlert className="tone-warning" />
          <p className="prose grow">{onHost(host) ? `${host}: ${problem}` : problem}</p>
        </div>
      ))}
    </>
  )
}
