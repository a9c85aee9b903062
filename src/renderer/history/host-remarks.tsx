// What keeps one host's part of the list from being whole.
import { ChevronRight, CloudOff, FileQuestionMark, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SessionList } from '../../shared/protocol/history'
import { countOf } from '../base/text'
import { callHost } from '../host/connection'
import { onHost } from '../host/per-host'
import { Button } from '../ui/button'
import { fullTime } from '../ui/times'
import type { HostAnswer } from './history-store'

function UnknownFiles({ host, list }: { host: string; list?: SessionList | null }): ReactNode {
  const { count = 0, files = [] } = list?.unknown ?? {}
  if (count === 0) return null
  return (
    <details className="history-remark history-unknown">
      <summary>
        <FileQuestionMark className="tone-warning" />
        <span className="grow">
          {countOf(count, 'file')}
          {onHost(host)} {count === 1 ? 'is' : 'are'} not understood
        </span>
        <ChevronRight />
      </summary>
      <p>No search covers a file that is damaged, or in a format that Reprise does not know.</p>
      <ul className="prose">
        {files.map(({ path }) => (
          <li key={path}>{path}</li>
        ))}
        {count > files.length && <li>And {(count - files.length).toLocaleString()} more.</li>}
      </ul>
    </details>
  )
}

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
      <UnknownFiles host={host} list={answer?.list} />
    </>
  )
}
