// What a Changes pane shows now: whose turns, which range, and its changed files.
import { useShallow } from 'zustand/react/shallow'
import type { GitChanges, Range, TimelineTurn } from '../../shared/protocol/git'
import { isInFolder } from '../../shared/protocol/history'
import type { Pane } from '../../shared/protocol/pane'
import type { ChangesPane } from '../../shared/protocol/state'
import { POLL_MS } from '../git/git-line'
import { isReachable, whyUnavailable } from '../host/per-host'
import { useRepositories } from '../host/repositories'
import { allPanes } from '../host/selectors'
import { useHost } from '../host/store'
import { useAnswer } from '../ui/use-answer'
import type { Source } from './source'

export interface Reviewed {
  /** The panes with an agent in this folder, and the chosen one. */
  agents: Pane[]
  agent: Pane | undefined
  turns: TimelineTurn[] | undefined
  turn: TimelineTurn | undefined
  /** Null while there is nothing to compare. */
  source: Source | null
  changes: GitChanges | null | undefined
  /** Why its host shows diffs and no more. */
  tooOld: string | null
  /** Why there is no diff. */
  problem: string | undefined
}

export function useReview({ host, cwd, pane, scope }: ChangesPane, isShown: boolean): Reviewed {
  const isInReach = useHost((state) => isReachable(state, host))
  const tooOld = useHost((state) => whyUnavailable(state, host, 'review.v1'))
  const agents = useHost(
    useShallow((state) =>
      allPanes(state).filter(
        (one) => one.agent && one.host === host && (one.id === pane || isInFolder(one.cwd, cwd)),
      ),
    ),
  )
  const agent = agents.find(({ id }) => id === pane) ?? agents[0]
  const canList = agent && isInReach && !tooOld
  const timeline = useAnswer(
    'pane.timeline',
    canList ? { pane: agent.id } : null,
    undefined,
    agent?.turnsEnded,
  )
  const turns = timeline.value
  const isOfTurn = scope !== 'task' && scope !== 'uncommitted'
  const turn = scope === 'last-turn' ? turns?.at(-1) : turns?.find((one) => one.turn === scope)
  const { from, to } = turn?.checkpoint ?? {}
  const range: Range | undefined =
    from && to ? { from, to } : scope === 'uncommitted' ? scope : undefined
  const source = isInReach && (range || !isOfTurn) ? { host, cwd, range } : null

  const actions = useRepositories((known) => known.actions)
  // A turn's diff never changes.
  const everyMs = isShown && !isOfTurn ? POLL_MS.active : undefined
  const { value: changes, failure } = useAnswer(
    'git.changes',
    source,
    everyMs,
    `${actions} ${agent?.turnsEnded}`,
  )
  const whyNoTurn = (): string | undefined => {
    if (!agent) return 'No agent works in this folder, so there are no turns to show.'
    if (turn) return `Turn ${turn.turn} has no checkpoint. ${turn.problem}`
    return timeline.failure ?? (turns && 'That turn has not ended.')
  }
  const problem = !isInReach ? `${host} is out of reach.` : source ? failure : whyNoTurn()
  return { agents, agent, turns, turn, source, changes, tooOld, problem }
}
