// Every changed file's diff in one scrolling list. Only those in or near view are fetched and drawn.
import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react'
import type { ChangedFile } from '../../shared/protocol/git'
import { expectedHeight, FileDiff, type FileSettings, HEIGHTS } from './file-diff'
import type { Place } from './file-lines'

/** Lock files and the like start folded. */
const LARGE_CHANGE = 1000

/** A new object for each request, so that asking again scrolls again. */
export interface Destination {
  path: string
  place: Place | null
}

interface DiffListProps extends FileSettings {
  files: ChangedFile[]
  destination: Destination | null
}

export function DiffList({ files, destination, ...settings }: DiffListProps): ReactNode {
  const scroller = useRef<HTMLElement>(null)
  const [chosen, setChosen] = useState<Record<string, boolean | undefined>>({})
  const viewed = useMemo(() => new Set(settings.notes?.viewed), [settings.notes?.viewed])
  const isOpen = ({ path, lines, stamp = '' }: ChangedFile): boolean =>
    chosen[`/${path}`] ??
    (!viewed.has(stamp) && (lines ? lines.added + lines.removed : 0) < LARGE_CHANGE)
  const setOpen = (path: string, open: boolean | undefined): void =>
    setChosen((before) => ({ ...before, [`/${path}`]: open }))
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => files[index]?.path ?? index, [files]),
    estimateSize(index) {
      const file = files[index]
      return HEIGHTS.header + (file && isOpen(file) ? expectedHeight(file) : 0)
    },
    overscan: 1,
  })

  useEffect(() => {
    const index = files.findIndex(({ path }) => path === destination?.path)
    if (!destination || index < 0) return
    setOpen(destination.path, true)
    // A line scrolls itself into view once its file is drawn.
    if (!destination.place) list.scrollToIndex(index, { align: 'start' })
    else if (!list.getVirtualIndexes().includes(index))
      scroller.current?.scrollTo({ top: list.getOffsetForIndex(index, 'start')?.[0] })
  }, [destination])

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls by keys.
    <section ref={scroller} className="diffs" aria-label="Diff" tabIndex={0}>
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => {
          const file = files[index]
          if (!file) return null
          return (
            <div key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
              <FileDiff
                {...settings}
                file={file}
                isOpen={isOpen(file)}
                isViewed={viewed.has(file.stamp ?? '')}
                found={destination?.path === file.path ? destination.place : null}
                setOpen={(open) => setOpen(file.path, open)}
              />
            </div>
          )
        })}
      </div>
    </section>
  )
}
