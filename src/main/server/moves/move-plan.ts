// Asks both machines what a move would lack. The move itself begins with this same plan.
import { HostError } from '../../../shared/protocol/messages'
import type { MovePlan, PaneSummary } from '../../../shared/protocol/moves'
import type { Pane } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import type { Hosts } from './hosts'

export interface FullPlan extends MovePlan {
  summary: PaneSummary | null
  haves: string[]
}

const BLANK: FullPlan = {
  ...{ refusals: [], warnings: [], folder: null, isNew: false, command: null },
  ...{ needsApproval: false, fix: null, summary: null, haves: [] },
}

export async function planMove(
  hosts: Hosts,
  pane: Pane,
  to: string,
  cwd: string | undefined,
  isFilesOnly = false,
): Promise<FullPlan> {
  if (pane.host === to)
    throw new HostError(
      'invalid',
      `That pane is on ${to === LOCAL_HOST ? 'this machine' : to} already.`,
    )
  const agent = isFilesOnly ? null : pane.agent
  const [ofSource, ofTarget] = [hosts.refusalOf(pane.host, null), hosts.refusalOf(to, agent)]
  const gate = ofTarget ?? ofSource
  if (gate) return { ...BLANK, refusals: [gate.message], fix: gate.isTooOld ? 'update-host' : null }

  const { summary, ...left } = await hosts
    .machine(pane.host)
    .call('parcel.describe', { paneId: pane.id, isFilesOnly })
  if (!summary) return { ...BLANK, ...left }
  // A remote is not believed about which pane or agent this is.
  const checked = { ...summary, paneId: pane.id, agent: pane.agent ?? '' }
  const there = await hosts
    .machine(to)
    .call('parcel.plan', { summary: checked, isFilesOnly, cwd, folders: hosts.foldersOn(to) })
  return {
    ...{ ...there, summary: checked },
    refusals: [...left.refusals, ...there.refusals],
    warnings: [...there.warnings, ...left.warnings],
    needsApproval: there.needsApproval && pane.host !== LOCAL_HOST,
  }
}

export function requirePossible({ refusals, summary }: FullPlan): PaneSummary {
  if (refusals.length > 0 || !summary)
    throw new HostError('failed', `Nothing was stopped or sent. ${refusals.join(' ')}`)
  return summary
}
