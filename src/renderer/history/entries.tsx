import { ChevronRight } from 'lucide-react'
import { memo, type ReactNode, useState } from 'react'
import type { TranscriptEntry } from '../../shared/protocol/history'
import { countOf } from '../base/text'
import { fullTime } from '../ui/times'
import { Markdown } from './markdown'

type Numbered = TranscriptEntry & { number: number }

function Clipped({ entry: { clipped } }: { entry: TranscriptEntry }): ReactNode {
  return clipped ? (
    <p className="aside">{clipped.toLocaleString()} more characters are in the export.</p>
  ) : null
}

/** What is inside is drawn only once it is opened. */
function Folded({ summary, children }: { summary: string; children(): ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <details className="folded" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        <span className="clip">{summary}</span>
      </summary>
      {isOpen && children()}
    </details>
  )
}

function ToolCalls({ entries }: { entries: Numbered[] }): ReactNode {
  const names = entries.flatMap(({ tool }) => tool ?? [])
  const summary =
    names.length > 0
      ? `${countOf(names.length, 'tool call')}: ${[...new Set(names)].join(', ')}`
      : 'Tool results'
  return (
    <Folded summary={summary}>
      {() =>
        entries.map((entry) => (
          <div key={entry.number} className="tool-entry">
            <h4>{entry.tool ?? 'Result'}</h4>
            <pre>{entry.text}</pre>
            <Clipped entry={entry} />
          </div>
        ))
      }
    </Folded>
  )
}

function Message({ entry, agent }: { entry: TranscriptEntry; agent: string }): ReactNode {
  const { role, text, at, position } = entry
  if (role === 'note') {
    const [first = ''] = text.split('\n')
    if (first === text && text.length < 200) return <p className="aside">{text}</p>
    return <Folded summary={first}>{() => <p className="as-typed prose">{text}</p>}</Folded>
  }
  return (
    <article className={`message ${role}`} data-position={position}>
      <header>
        <h3>{role === 'user' ? 'You' : agent}</h3>
        {at && <time dateTime={at}>{fullTime(at)}</time>}
      </header>
      <div className="message-text">
        {role === 'user' ? <p className="as-typed">{text}</p> : <Markdown text={text} />}
      </div>
      <Clipped entry={entry} />
    </article>
  )
}

/** One page. Tool calls that follow each other fold into one line. */
export const Entries = memo(
  ({ entries, agent }: { entries: TranscriptEntry[]; agent: string }): ReactNode => {
    const runs: [Numbered, ...Numbered[]][] = []
    for (const [number, entry] of entries.entries()) {
      const last = runs.at(-1)
      if (entry.role === 'tool' && last?.[0].role === 'tool') last.push({ ...entry, number })
      else runs.push([{ ...entry, number }])
    }
    return runs.map((run) => {
      const [first] = run
      return first.role === 'tool' ? (
        <ToolCalls key={first.number} entries={run} />
      ) : (
        <Message key={first.number} entry={first} agent={agent} />
      )
    })
  },
)
