// A pane's checkpoints: `refs/reprise/checkpoints/PANE/TURN` is the working tree as a turn ended, and
// `…/TURN-before` as it began. What else is known of one is JSON in its commit's message.
import * as z from 'zod'
import type { SkippedFile } from '../../../shared/protocol/git'
import { skippedFile } from '../../../shared/protocol/git-schemas'
import type { PaneId } from '../../../shared/protocol/pane'
import { parseJson } from '../../agents/kit/files'
import type { Checkout, Git } from './git'
import { commitWorkingTree, deleteRefs, type WorkingTree } from './snapshot'

const PREFIX = 'refs/reprise/checkpoints/'
export const KEPT = { turns: 200, days: 30 }
const DAY_MS = 24 * 3_600_000
const SKIPPED_NAMED = 100

const labelSchema = z.object({
  /** When the tree was read. A pane's id can be used again, and this tells its turns from an earlier pane's. */
  at: z.number(),
  skipped: z.array(skippedFile),
})

export interface Moment {
  pane: PaneId
  turn: number
  isBefore: boolean
}

export interface Checkpoint extends Moment {
  commit: string
  /** What `HEAD` was. Null before the first commit. */
  parent: string | null
  at: number
  skipped: SkippedFile[]
}

function refOf({ pane, turn, isBefore }: Moment): string {
  return `${PREFIX}${pane}/${turn}${isBefore ? '-before' : ''}`
}

export function saveCheckpoint(
  checkout: Checkout,
  moment: Moment,
  tree: WorkingTree,
): Promise<string> {
  const subject = `Checkpoint ${moment.isBefore ? 'before' : 'after'} turn ${moment.turn}`
  const label = { at: Date.now(), skipped: tree.skipped.slice(0, SKIPPED_NAMED) }
  return commitWorkingTree(checkout, tree, refOf(moment), `${subject}\n\n${JSON.stringify(label)}`)
}

/** @param pane by default every pane's */
export async function listCheckpoints(git: Git, pane?: PaneId): Promise<Checkpoint[]> {
  const format = '--format=%(refname:lstrip=3) %(objectname) %(parent) %(contents:body)'
  return (await git.lines('for-each-ref', format, pane ? `${PREFIX}${pane}/` : PREFIX)).flatMap(
    (line) => {
      const [, owner, turn, before, commit = '', parent, text = ''] =
        /^(\S+)\/(\d+)(-before)? (\w+) (\w*) (.*)$/s.exec(line) ?? []
      const label = parseJson(text, labelSchema)
      if (!owner || !label) return []
      return {
        pane: owner,
        turn: Number(turn),
        isBefore: Boolean(before),
        commit,
        parent: parent || null,
        ...label,
      }
    },
  )
}

/** Each pane keeps its latest turns, for a time. Git's own `gc` then frees their objects. */
export async function pruneCheckpoints(checkout: Checkout, now = Date.now()): Promise<void> {
  const all = await listCheckpoints(checkout.git)
  const latest = new Map(all.toSorted((a, b) => a.at - b.at).map(({ pane, turn }) => [pane, turn]))
  const isOld = ({ pane, turn, at }: Checkpoint): boolean =>
    now - at > KEPT.days * DAY_MS || turn <= (latest.get(pane) ?? 0) - KEPT.turns
  await deleteRefs(checkout, all.filter(isOld).map(refOf))
}
