// One file's changed lines, with their comments. A line's number starts a comment on it.
import { ChevronsUpDown, Undo2 } from 'lucide-react'
import {
  type ReactElement,
  type ReactNode,
  useDeferredValue,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react'
import { Decoration, Diff, type GutterOptions, getChangeKey, Hunk } from 'react-diff-view'
import type { ChangedFile, PlacedComment, Side } from '../../shared/protocol/git'
import { randomId } from '../../shared/protocol/pane'
import { type Change, lineOn, parsePatch } from '../../shared/text/patch'
import { countOf } from '../base/text'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { CommentBox } from './comment-box'
import { tokensOf } from './highlight'
import { type Block, blocksOf, quoteOf } from './lines'
import { bytesOf, type Source, useContent } from './source'
import type { Notes } from './use-notes'

const MORE_LINES = 20

export interface Place {
  side: Side
  line: number
}

interface FileLinesProps {
  source: Source
  file: ChangedFile
  patch: string
  isSplit: boolean
  /** Null where the host cannot keep any. */
  notes: Notes | null
  /** The line that a search has gone to. */
  found: Place | null
  discardHunk?(index: number): void
}

function useBlocks({ source, file, patch }: FileLinesProps): {
  blocks: Block[]
  remarks: string[]
  showMore(gap: number, count: number): void
} {
  const parsed = useMemo(() => parsePatch(patch), [patch])
  const [extra, setExtra] = useState<Record<number, number>>({})
  const content = useContent(source, file, Object.keys(extra).length > 0 ? 'new' : null)
  const blocks = useMemo(() => {
    const text = content.value ? new TextDecoder().decode(bytesOf(content.value)) : null
    return blocksOf(parsed.hunks, text?.replace(/\r?\n$/, '').split(/\r?\n/) ?? null, extra)
  }, [parsed, content.value, extra])
  return {
    blocks,
    remarks: [...parsed.notes, ...(content.failure ? [content.failure] : [])],
    showMore: (gap, count) => setExtra({ ...extra, [gap]: (extra[gap] ?? 0) + count }),
  }
}

export function FileLines(props: FileLinesProps): ReactNode {
  const { file, isSplit, notes, found, discardHunk } = props
  const { blocks, remarks, showMore } = useBlocks(props)
  const hunks = useMemo(
    () => blocks.flatMap((block) => (block.kind === 'hunk' ? block.hunk : [])),
    [blocks],
  )
  const all = useMemo(() => hunks.flatMap(({ changes }) => changes), [hunks])
  // The plain lines are drawn first.
  const settled = useDeferredValue(hunks, [])
  const tokens = useMemo(
    () => (settled === hunks ? tokensOf(hunks, file.path) : null),
    [settled, hunks, file.path],
  )
  const [drag, setDrag] = useState<{ from: Change; to: Change } | null>(null)
  const element = useRef<HTMLDivElement>(null)

  const changeAt = (side: Side, line: number): Change | undefined =>
    all.find((change) => lineOn(side, change) === line)
  const foundChange = found && changeAt(found.side, found.line)
  useEffect(() => {
    if (foundChange) element.current?.querySelector('.found')?.scrollIntoView({ block: 'center' })
  }, [foundChange])

  const comments = notes?.comments.filter(({ path }) => path === file.path) ?? []
  const linesOf = ({ side, at, quote }: PlacedComment): Change[] =>
    at === null ? [] : quote.flatMap((_, offset) => changeAt(side, at + offset) ?? [])
  const widgets: Record<string, ReactNode[]> = {}
  const apart: ReactNode[] = []
  for (const comment of comments) {
    const last = linesOf(comment).at(-1)
    const box = notes && (
      <CommentBox key={comment.id} comment={comment} notes={notes} isApart={!last} />
    )
    if (last) widgets[getChangeKey(last)] = [...(widgets[getChangeKey(last)] ?? []), box]
    else apart.push(box)
  }

  /** With Shift, the comment that is being written grows to take in the line. */
  const comment = (from: Change, to: Change, isExtending: boolean): void => {
    const open = isExtending ? comments.find(({ id }) => id === notes?.opened?.id) : undefined
    const quoted = quoteOf(all, (open && linesOf(open)[0]) ?? from, to)
    const placed = {
      id: randomId('c'),
      text: '',
      ...open,
      path: file.path,
      ...quoted,
      at: quoted.line,
      isOutdated: false,
    }
    void notes?.put(placed)
    notes?.open(placed)
  }
  const gutter = ({ change, side }: GutterOptions): ReactNode => {
    const line = lineOn(side, change)
    if (line === null || !notes) return line
    return (
      <button
        type="button"
        aria-label={`Comment on ${side === 'old' ? 'old ' : ''}line ${line}`}
        tabIndex={change === all[0] ? 0 : -1}
        onMouseDown={({ button }) => button === 0 && setDrag({ from: change, to: change })}
        onMouseEnter={({ buttons }) => drag && setDrag(buttons ? { ...drag, to: change } : null)}
        onMouseUp={({ shiftKey }) => {
          if (drag) comment(drag.from, change, shiftKey)
          setDrag(null)
        }}
        onClick={({ detail, shiftKey }) => detail === 0 && comment(change, change, shiftKey)}
        data-side={change.type === 'normal' && side === 'old' ? undefined : side}
      >
        {line}
      </button>
    )
  }
  const [start = -1, end = -1] = drag
    ? [all.indexOf(drag.from), all.indexOf(drag.to)].sort((a, b) => a - b)
    : []
  const selected = [...all.slice(Math.max(0, start), end + 1), ...comments.flatMap(linesOf)]

  const rowsOf = (block: Block): ReactElement[] => {
    if (block.kind === 'gap') {
      const { index, hidden } = block
      return [
        <Decoration key={`gap ${index}`}>
          <button
            type="button"
            className="diff-gap"
            disabled={!notes}
            onClick={() => showMore(index, MORE_LINES)}
          >
            <ChevronsUpDown />
            {hidden === null ? 'More lines' : countOf(hidden, 'more line')}
          </button>
        </Decoration>,
      ]
    }
    const { hunk, index } = block
    const rows = <Hunk key={`${index} ${hunk.newStart}`} hunk={hunk} />
    if (index === null || !discardHunk) return [rows]
    return [
      <Decoration key={`discard ${index}`} className="hunk-actions">
        <button type="button" className="button" onClick={() => discardHunk(index)}>
          <Undo2 /> Discard hunk
        </button>
      </Decoration>,
      rows,
    ]
  }

  const isOneSided = file.kind === 'added' || file.kind === 'deleted'
  const nothing = file.kind === 'renamed' ? 'Only its name has changed.' : 'The file is empty.'
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The keys come from the buttons inside.
    <div
      ref={element}
      onKeyDown={(event) =>
        event.target instanceof HTMLButtonElement &&
        arrowKeysAmong('[data-side]', 'vertical')(event)
      }
    >
      {apart}
      {hunks.length > 0 && (
        <Diff
          viewType={isSplit && !isOneSided ? 'split' : 'unified'}
          diffType="modify"
          {...{ hunks, tokens, widgets }}
          renderGutter={gutter}
          selectedChanges={selected.map(getChangeKey)}
          optimizeSelection
          generateLineClassName={({ changes, defaultGenerate }) =>
            `${defaultGenerate()}${foundChange && changes.includes(foundChange) ? ' found' : ''}`
          }
        >
          {() => blocks.flatMap(rowsOf)}
        </Diff>
      )}
      {(hunks.length === 0 && remarks.length === 0 ? [nothing] : remarks).map((remark) => (
        <p key={remark} className="diff-note aside">
          {remark}
        </p>
      ))}
    </div>
  )
}
