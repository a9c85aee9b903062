// A checkout's unsent comments and viewed marks, in a file of the state folder.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { Comment, PlacedComment, Range } from '../../../shared/protocol/git'
import { commentSchema } from '../../../shared/protocol/git-schemas'
import { HostError } from '../../../shared/protocol/messages'
import { parseJson } from '../../agents/kit/files'
import { readIfPresent, writePrivateFile } from '../../base/files'
import { decodeText } from '../../base/text'
import { changedFiles } from './changes'
import { locate } from './comments'
import { comparisonOf, contentOf, digestOf } from './comparison'
import type { Checkout } from './git'

const MAX_COMMENTS = 200
const MAX_VIEWED = 10_000
const QUOTED_LENGTH = 2000

const notesSchema = z.object({
  version: z.literal(1),
  comments: z.array(commentSchema),
  viewed: z.array(z.string()),
})
type Notes = z.infer<typeof notesSchema>

export class ReviewNotes {
  constructor(private readonly folder: string) {}

  of({ root }: Checkout): Notes {
    const bytes = readIfPresent(this.fileOf(root))
    const notes = bytes && parseJson(decodeText(bytes), notesSchema)
    if (bytes && !notes)
      throw new HostError(
        'failed',
        `The comments in ${this.fileOf(root)} cannot be read. Mend or delete that file.`,
      )
    return notes ?? { version: 1, comments: [], viewed: [] }
  }

  /** Each comment with the place that its lines have in the range. */
  async placed(checkout: Checkout, range?: Range): Promise<PlacedComment[]> {
    const { comments } = this.of(checkout)
    if (comments.length === 0) return []
    const shown = await comparisonOf(checkout, range)
    const files = new Map<string, Promise<string[]>>()
    const hasOldSide = comments.some(({ side }) => side === 'old')
    const changed = hasOldSide ? (await changedFiles(checkout, shown)).files : []
    const oldPaths = new Map(changed.map(({ path, from }) => [path, from]))
    const find = async (comment: Comment, to: string | null): Promise<number | null> => {
      const { side } = comment
      const path = (side === 'old' && oldPaths.get(comment.path)) || comment.path
      const key = JSON.stringify([side, path, to])
      const read = async (): Promise<string[]> => {
        const bytes = await contentOf(checkout, { ...shown, to }, side, path).catch(() => null)
        return bytes
          ? decodeText(bytes)
              .split('\n')
              .map((line) => line.slice(0, QUOTED_LENGTH))
          : []
      }
      if (!files.has(key)) files.set(key, read())
      return locate(comment, (await files.get(key)) ?? [])
    }
    const placed: PlacedComment[] = []
    for (const comment of comments) {
      const isOutdated = comment.side === 'new' && (await find(comment, null)) === null
      placed.push({ ...comment, at: await find(comment, shown.to), isOutdated })
    }
    return placed
  }

  putComment(checkout: Checkout, comment: Comment): void {
    const { comments } = this.of(checkout)
    const at = comments.findIndex(({ id }) => id === comment.id)
    if (at < 0 && comments.length >= MAX_COMMENTS)
      throw new HostError('failed', `There are ${MAX_COMMENTS} unsent comments. Send them first.`)
    this.change(checkout, {
      comments: at < 0 ? [...comments, comment] : comments.with(at, comment),
    })
  }

  dropComments(checkout: Checkout, isDropped: (comment: Comment) => boolean): void {
    this.change(checkout, { comments: this.of(checkout).comments.filter((one) => !isDropped(one)) })
  }

  markViewed(checkout: Checkout, stamp: string, isViewed: boolean): void {
    const others = this.of(checkout).viewed.filter((one) => one !== stamp)
    this.change(checkout, { viewed: isViewed ? [...others, stamp].slice(-MAX_VIEWED) : others })
  }

  forget({ root }: Checkout): void {
    rmSync(this.fileOf(root), { force: true })
  }

  private change(checkout: Checkout, patch: Partial<Notes>): void {
    writePrivateFile(this.fileOf(checkout.root), JSON.stringify({ ...this.of(checkout), ...patch }))
  }

  private fileOf(root: string): string {
    return join(this.folder, `${Buffer.from(digestOf(root), 'base64url').toString('hex')}.json`)
  }
}
