import { ChevronDown, ChevronRight, SquarePen, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { type ChangedFile, hasSeparateHunks, nameChange } from '../../shared/protocol/git'
import { lineOn, parsePatch } from '../../shared/text/patch'
import { showUndo } from '../base/toast-store'
import { LineCounts } from '../git/standing'
import { askHost, callHost } from '../host/connection'
import { lookAgain } from '../host/repositories'
import { IconButton } from '../ui/button'
import { CommentBox } from './comment-box'
import { FileLines, type Place } from './file-lines'
import { PictureDiff, pictureTypeOf } from './picture-diff'
import { type Source, usePatch } from './source'
import type { Notes } from './use-notes'

export const HEIGHTS = { header: 33, line: 19 }

/** What every file of a review shares. */
export interface FileSettings {
  source: Source
  isSplit: boolean
  notes: Notes | null
  canDiscard: boolean
  edit?(path: string, line: number | undefined): void
}

interface FileDiffProps extends FileSettings {
  file: ChangedFile
  isOpen: boolean
  isViewed: boolean
  found: Place | null
  setOpen(isOpen: boolean | undefined): void
}

export function expectedHeight({ lines }: ChangedFile): number {
  return lines ? (lines.added + lines.removed + 7) * HEIGHTS.line : 2 * HEIGHTS.line
}

async function discard(
  source: Source,
  { path, from, stamp = '' }: ChangedFile,
  hunk?: number,
): Promise<void> {
  const discarded = await callHost('git.discard', { ...source, path, from, stamp, hunk })
  lookAgain()
  if (!discarded) return
  const what = hunk === undefined ? `The changes to ${path} were` : `A change to ${path} was`
  showUndo(`${what} discarded.`, () =>
    callHost('git.undoDiscard', { ...source, discarded }).then(lookAgain),
  )
}

function Body({ source, file, isSplit, notes, canDiscard, found }: FileDiffProps): ReactNode {
  const { value: patch, failure } = usePatch(source, file)
  const hasParts = canDiscard && !file.isConflicted && hasSeparateHunks(file)
  const isPicture = notes && pictureTypeOf(file.path)
  const comments = notes?.comments.filter(({ path }) => path === file.path)
  if (failure || (isPicture && !file.lines)) {
    return (
      <>
        {notes &&
          comments?.map((one) => <CommentBox key={one.id} comment={one} notes={notes} isApart />)}
        {isPicture ? (
          <PictureDiff source={source} file={file} />
        ) : (
          <p className="diff-note prose">{failure}</p>
        )}
      </>
    )
  }
  if (typeof patch !== 'string') return <div style={{ height: expectedHeight(file) }} />
  return (
    <>
      {isPicture && <PictureDiff source={source} file={file} />}
      <FileLines
        {...{ source, file, patch, isSplit, notes, found }}
        discardHunk={hasParts ? (hunk) => discard(source, file, hunk) : undefined}
      />
    </>
  )
}

export function FileDiff(props: FileDiffProps): ReactNode {
  const { source, file, isOpen, isViewed, notes, canDiscard, edit, setOpen } = props
  const { path, from, kind, stamp, isConflicted } = file
  const change = nameChange(file)
  const editAtFirstChange = async (): Promise<void> => {
    const patch = await askHost('git.diff', { ...source, path, from }).catch(() => '')
    const added = parsePatch(patch).hunks[0]?.changes.find(({ type }) => type === 'insert')
    edit?.(path, (added && lineOn('new', added)) ?? undefined)
  }
  return (
    <section className="file-diff" aria-label={path}>
      <header>
        <button
          type="button"
          className="line grow"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <strong className="clip" title={path}>
            {from ? `${from} → ${path}` : path}
          </strong>
          {isConflicted && <span className="chip warning">In conflict</span>}
          {!isConflicted && change !== 'modified' && <span className="aside">{change}</span>}
          <LineCounts files={[file]} />
        </button>
        {edit && kind !== 'deleted' && (
          <IconButton icon={SquarePen} label={`Edit ${path}`} onClick={editAtFirstChange} />
        )}
        {canDiscard && !isConflicted && (
          <IconButton
            icon={Undo2}
            label={`Discard the changes to ${path}`}
            onClick={() => discard(source, file)}
          />
        )}
        {notes && stamp && (
          <label className="line aside viewed">
            <input
              type="checkbox"
              checked={isViewed}
              onChange={({ target }) => {
                notes.markViewed(stamp, target.checked)
                setOpen(undefined)
              }}
            />
            Viewed
          </label>
        )}
      </header>
      {isOpen && <Body {...props} />}
    </section>
  )
}
