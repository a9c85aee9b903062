import { useVirtualizer } from '@tanstack/react-virtual'
import { Check, MessageSquare } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { type ChangedFile, nameChange } from '../../shared/protocol/git'
import { arrowKeysAmong } from '../ui/arrow-keys'
import type { Notes } from './use-notes'

const ROW_HEIGHT = 24
const LETTERS: Record<ChangedFile['kind'], string> = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
}

interface FileListProps {
  files: ChangedFile[]
  notes: Notes | null
  goTo(path: string): void
}

export function FileList({ files, notes, goTo }: FileListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 5,
  })
  return (
    <div ref={scroller} className="review-side">
      <ul
        className="file-list"
        aria-label="Changed files"
        style={{ height: list.getTotalSize() }}
        onKeyDown={arrowKeysAmong('button', 'vertical')}
      >
        {list.getVirtualItems().map(({ index, start }) => {
          const file = files[index]
          if (!file) return null
          const { path, kind, stamp = '', isConflicted } = file
          const parts = path.replace(/\/$/, '').split('/')
          return (
            <li key={path} style={{ top: start }}>
              <button type="button" title={path} onClick={() => goTo(path)}>
                <span
                  className={`change-kind ${isConflicted ? 'conflicted' : kind}`}
                  title={isConflicted ? 'in conflict' : nameChange(file)}
                >
                  {isConflicted ? '!' : file.became ? 'T' : LETTERS[kind]}
                </span>
                <span className="clip">{parts.at(-1)}</span>
                <span className="aside clip grow">{parts.slice(0, -1).join('/')}</span>
                {notes?.comments.some((one) => one.path === path) && (
                  <MessageSquare aria-label="Has comments" />
                )}
                {notes?.viewed.includes(stamp) && <Check aria-label="Viewed" />}
              </button>
            </li>
          )
        })}
      </ul>
    </div>
  )
}
