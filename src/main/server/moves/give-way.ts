// What becomes of a pane here once its standby has taken it over.
import type { Pane } from '../../../shared/protocol/pane'
import type { StateFeed } from '../../machine/host/state-feed'
import type { LocalMachine } from '../../machine/local-machine'
import { takePane } from '../layout/layout'
import type { SharedLayout } from '../layout/shared-layout'
import { afterMove } from './follow-pane'
import type { Hosts } from './hosts'

export interface GivingWay {
  hosts: Hosts
  feed: StateFeed
  layout: SharedLayout
  local: Pick<LocalMachine, 'call' | 'yieldTo'>
}

/** @param turns how many the standby's copy had */
export async function giveWay(
  { hosts, feed, layout, local }: GivingWay,
  pane: Pane,
  host: string,
  turns: number,
): Promise<void> {
  const paneId = pane.id
  const remote = hosts.remote(host)
  const hasGoneOn = (pane.turnsEnded ?? 0) > turns
  const why = hasGoneOn
    ? `This line has turns that ${host} lacks, so both are kept.`
    : 'It is no longer there, so this copy is kept. It may lack later turns.'
  const keptAs =
    hasGoneOn || !remote?.announces(paneId)
      ? `This conversation was taken over on ${host}. ${why}`
      : null
  layout.pinned.add(paneId)
  try {
    await local.yieldTo(paneId, host, keptAs)
    remote?.lookAgain()
  } finally {
    layout.pinned.delete(paneId)
  }
  const there = feed.state.panes[paneId]
  layout.rearrange(there ? afterMove(layout.layout, there) : takePane(layout.layout, paneId).layout)
  const message = keptAs
    ? `"${pane.title}": ${keptAs}`
    : `"${pane.title}" was taken over on ${host}, and goes on there.`
  feed.notify({
    id: `taken-over-${paneId}`,
    level: keptAs ? 'warning' : 'info',
    message,
    dismissable: true,
  })
}
