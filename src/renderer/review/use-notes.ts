// A checkout's comments and viewed marks. A change shows at once, and is then stored by the host.
import { useEffect, useRef, useState } from 'react'
import type { Comment, PlacedComment } from '../../shared/protocol/git'
import { messageOf } from '../../shared/protocol/messages'
import type { Result } from '../../shared/protocol/methods'
import type { PaneId } from '../../shared/protocol/pane'
import { countOf } from '../base/text'
import { showError, showInfo, showUndo } from '../base/toast-store'
import { askHost } from '../host/connection'
import { removeDraft, setDraft, useDrafts } from '../prompts/drafts'
import type { Source } from './source'

type Stored = Result<'review.notes'>

/** Another window or device may change them. */
const POLL_MS = 10_000
const NONE: Stored = { comments: [], viewed: [] }

export interface Notes extends Stored {
  /** The comment that is being written. A new object asks for its field to take the focus. */
  opened: { id: string } | null
  failure: string | null
  /** Stores a comment, or moves it to other lines. */
  put(comment: PlacedComment): Promise<boolean>
  open(comment: PlacedComment): void
  /** Stores what has been typed into a comment. */
  save(comment: PlacedComment): Promise<boolean>
  drop(comment: PlacedComment): void
  markViewed(stamp: string, isViewed: boolean): void
  send(pane: PaneId): Promise<void>
}

export function draftKeyOf({ id }: Pick<Comment, 'id'>): string {
  return `comment:${id}`
}

/** @param version the notes are read again when this changes, since lines may have moved */
export function useNotes(source: Source | null, version: unknown): Notes {
  const [stored, setStored] = useState(NONE)
  const [failure, setFailure] = useState<string | null>(null)
  const [opened, setOpened] = useState<Notes['opened']>(null)
  const [changesEnded, setChangesEnded] = useState(0)
  const changes = useRef({ begun: 0, last: Promise.resolve(true) })
  const asked = JSON.stringify(source)
  const at = { host: source?.host, cwd: source?.cwd ?? '' }

  useEffect(() => {
    if (asked === 'null') return
    let isWanted = true
    const read = async (): Promise<void> => {
      const notes = await askHost('review.notes', JSON.parse(asked))
      // An answer that a change has overtaken would take that change off the screen.
      if (!isWanted || changes.current.begun !== changesEnded) return
      setStored((before) => (JSON.stringify(before) === JSON.stringify(notes) ? before : notes))
      setFailure(null)
    }
    const look = (): void => void read().catch((error) => isWanted && setFailure(messageOf(error)))
    look()
    const timer = setInterval(look, POLL_MS)
    return () => {
      isWanted = false
      clearInterval(timer)
    }
  }, [asked, version, changesEnded])

  /** One at a time, so that the host gets them in order. @returns whether it took this one */
  const change = (
    shown: (before: Stored) => Partial<Stored>,
    call: () => Promise<unknown>,
  ): Promise<boolean> => {
    changes.current.begun++
    setStored((before) => ({ ...before, ...shown(before) }))
    const fail = (error: unknown): boolean => {
      showError(messageOf(error))
      return false
    }
    changes.current.last = changes.current.last
      .then(call)
      .then(() => true, fail)
      .finally(() => setChangesEnded((count) => count + 1))
    return changes.current.last
  }
  const without = ({ comments }: Stored, { id }: Comment): PlacedComment[] =>
    comments.filter((one) => one.id !== id)
  const put = (comment: PlacedComment): Promise<boolean> =>
    change(
      (before) => ({ comments: [...without(before, comment), comment] }),
      () => askHost('review.comment', { ...at, comment }),
    )
  const draftOf = (comment: Comment): ReturnType<typeof useDrafts.getState>[string] | undefined =>
    useDrafts.getState()[draftKeyOf(comment)]
  const close = ({ id }: Comment): void =>
    setOpened((before) => (before?.id === id ? null : before))
  const save = async (comment: PlacedComment): Promise<boolean> => {
    close(comment)
    const draft = draftOf(comment)
    if (!draft?.text.trim()) return true
    const isSaved = await put({ ...comment, text: draft.text })
    if (isSaved) removeDraft(draft)
    return isSaved
  }

  return {
    ...{ ...stored, opened, failure, put, save },
    open(comment) {
      setOpened({ id: comment.id })
      if (comment.text && !draftOf(comment)) setDraft(draftKeyOf(comment), comment.text)
    },
    drop(comment) {
      close(comment)
      const draft = draftOf(comment)
      const text = draft?.text.trim() || comment.text
      if (draft) removeDraft(draft)
      void change(
        (before) => ({ comments: without(before, comment) }),
        () => askHost('review.dropComment', { ...at, commentId: comment.id }),
      )
      if (text) showUndo('The comment was deleted.', () => put({ ...comment, text }))
    },
    markViewed(stamp, isViewed) {
      void change(
        ({ viewed }) => ({
          viewed: isViewed ? [...viewed, stamp] : viewed.filter((one) => one !== stamp),
        }),
        () => askHost('review.markViewed', { ...at, stamp, isViewed }),
      )
    },
    async send(pane) {
      if ((await Promise.all(stored.comments.map(save))).includes(false)) return
      await change(
        () => ({}),
        async () =>
          showInfo(
            `${countOf((await askHost('review.send', { pane, cwd: at.cwd })).count, 'comment')} queued.`,
          ),
      )
    },
  }
}
