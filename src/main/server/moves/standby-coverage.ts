// Which panes a standby is for, and when it lacks something of one. Pure.
import { isInFolder } from '../../../shared/protocol/history'
import type { Pane, PaneId } from '../../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../../shared/protocol/state'
import { digestOf } from '../../machine/git/comparison'
import type { StandbyChoice } from './standby-choice'

type Choice = StandbyChoice['current']

const stamps = new WeakMap<Pane, string>()

/** Changes when a pane has something new for its standby. */
export function stampOf(pane: Pane): string {
  const { sessionId, turnsEnded, name, cwd, queue } = pane
  const stamp =
    stamps.get(pane) ??
    digestOf(
      sessionId,
      turnsEnded,
      name,
      cwd,
      queue?.prompts.map(({ id, text }) => [id, text]),
    )
  stamps.set(pane, stamp)
  return stamp
}

export function coveredPanes({ host, only }: Choice, { panes }: HostState): Pane[] {
  if (!host) return []
  const isChosen = ({ cwd }: Pane): boolean =>
    !only || only.some((folder) => isInFolder(cwd, folder) || isInFolder(cwd, `${folder}.tasks`))
  return Object.values(panes).filter(
    (pane) => pane.host === LOCAL_HOST && pane.agent && pane.sessionId && isChosen(pane),
  )
}

export function panesBehind(choice: Choice, state: HostState): Pane[] {
  return coveredPanes(choice, state).filter(
    (pane) => choice.copied[pane.id]?.stamp !== stampOf(pane),
  )
}

/** A pane that is merely unknown keeps its copy: this machine may have lost its database. */
export function unwantedAmong(paneIds: PaneId[], choice: Choice, state: HostState): PaneId[] {
  const covered = new Set(coveredPanes(choice, state).map(({ id }) => id))
  return paneIds.filter((paneId) =>
    state.panes[paneId] ? !covered.has(paneId) : state.closedPanes.some(({ id }) => id === paneId),
  )
}
