// The calls that move a pane, choose a standby, or hand work over.
import type { MethodOn } from '../../../shared/protocol/methods'
import type { MOVE_METHODS } from '../../../shared/protocol/move-methods'
import { findPane } from '../../machine/host/find-pane'
import type { StateFeed } from '../../machine/host/state-feed'
import type { HostHandlers } from '../caller'
import { draftBrief, handOver } from './handover'
import type { Hosts } from './hosts'
import { planMove } from './move-plan'
import type { Mover } from './mover'
import type { Standby } from './standby'

type MoveMethod = Extract<keyof typeof MOVE_METHODS, MethodOn<'host'>>

export function moveMethods(
  feed: StateFeed,
  hosts: Hosts,
  mover: Mover,
  standby: Standby,
): HostHandlers<MoveMethod> {
  return {
    'pane.planMove': async ({ pane, to, cwd }) => {
      const {
        summary: _summary,
        haves: _haves,
        ...plan
      } = await planMove(hosts, findPane(feed.state, pane), to, cwd)
      return plan
    },
    'pane.moveTo': (request) => mover.move(findPane(feed.state, request.pane), request),
    'pane.cancelMove': ({ pane }) => mover.cancel(findPane(feed.state, pane).id),
    'pane.brief': ({ pane }, { call }) => draftBrief(call, findPane(feed.state, pane)),
    'pane.handover': (request, { call }) =>
      handOver(hosts, call, findPane(feed.state, request.pane), request),
    'standby.set': (request) => standby.set(request),
    'standby.off': () => standby.off(),
    'standby.status': () => standby.status(),
  }
}
