// A pane's turns, each with what it changed.

import { BoundedMap } from '../../../shared/bounded-map'
import type { TimelineTurn } from '../../../shared/protocol/git'
import { type Checkpoint, KEPT, listCheckpoints } from '../git/checkpoints'
import { type Checkout, emptyTreeOf, type Git } from '../git/git'
import type { LivePane } from '../pane/live-pane'
import { turnView } from '../pane/state/view'
import type { StoredTurn } from '../store/turns'

type Counts = Pick<NonNullable<TimelineTurn['checkpoint']>, 'files' | 'added' | 'removed'>

export const NO_CHECKPOINT =
  'It was never taken in this repository, as after a crash, or it was pruned: a pane keeps those ' +
  `of its last ${KEPT.turns} turns, for ${KEPT.days} days. ` +
  'If the pane has been moved, it is on the host where that turn was taken.'
/** Each is fetched with every change to a pane, so a timeline has only the start of a long prompt. */
const PROMPT_LENGTH = 500

const counted = new BoundedMap<string, Counts>(5000)

async function countsOf(git: Git, from: string, to: string): Promise<Counts> {
  const known = counted.get(from + to)
  if (known) return known
  const files = await git.lines('diff-tree', '-r', '--find-renames', '--numstat', from, to)
  const sum = (column: number): number =>
    files.reduce((total, line) => total + (Number(line.split('\t')[column]) || 0), 0)
  const counts = { files: files.length, added: sum(0), removed: sum(1) }
  counted.set(from + to, counts)
  return counts
}

export function checkpointAfter(
  all: Checkpoint[],
  turn: StoredTurn | undefined,
): Checkpoint | undefined {
  return all.find(
    (one) => turn && one.turn === turn.number && !one.isBefore && one.at >= turn.startedAt,
  )
}

function caveatOf(turn: number, base: Checkpoint | undefined): string | null {
  if (!base) return 'Compared with the last commit, so earlier uncommitted work counts too.'
  if (base.turn === turn) return null
  const moment = `the ${base.isBefore ? 'start' : 'end'} of turn ${base.turn}`
  return `Compared with ${moment}, so all edits since then count too.`
}

export async function timelineOf(
  { id, state }: LivePane,
  checkout: Checkout | null,
  problemOf: (turn: number) => string | undefined,
): Promise<TimelineTurn[]> {
  const all = checkout ? await listCheckpoints(checkout.git, id) : []
  const timeline: TimelineTurn[] = []
  let latest: Checkpoint | undefined
  for (const [index, turn] of state.turns.entries()) {
    if (turn.endedAt === null) continue
    const shown = { ...turnView(turn), prompt: turn.prompt?.slice(0, PROMPT_LENGTH) ?? null }
    const notBefore = state.turns[index - 1]?.startedAt ?? 0
    const base =
      all.find((one) => one.turn === turn.number && one.isBefore && one.at >= notBefore) ?? latest
    const after = checkpointAfter(all, turn)
    latest = after ?? base
    if (!after || !checkout) {
      const usual = checkout ? NO_CHECKPOINT : 'Its folder is not in a Git repository.'
      const problem = problemOf(turn.number) ?? usual
      timeline.push({ ...shown, checkpoint: null, problem, caveat: null })
      continue
    }
    const from = base?.commit ?? after.parent ?? (await emptyTreeOf(checkout.git))
    const { commit: to, skipped } = after
    const checkpoint = { from, to, skipped, ...(await countsOf(checkout.git, from, to)) }
    const caveat = checkpoint.files > 0 ? caveatOf(turn.number, base) : null
    timeline.push({ ...shown, checkpoint, problem: null, caveat })
  }
  return timeline
}
