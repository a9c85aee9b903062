// What a reboot now would do: the plan, worked out and not acted on.
import type { CheckResult } from '../../../shared/methods'
import type { PaneReadiness } from '../../../shared/pane'
import type { PlanningContext } from '../context'
import { maskArguments } from '../environment/secrets'
import { gatewayOf } from '../panes/foreground'
import { READY } from '../panes/live-pane'
import { titleOf } from '../panes/view'
import type { PaneRecord } from '../store/records'
import { gatherFacts } from './facts'
import { argvOf, type Plan, plan } from './plan'

export function readinessOf(record: PaneRecord, planned: Plan): PaneReadiness {
  const argv =
    planned.kind === 'launch'
      ? argvOf(planned.invocation)
      : planned.kind === 'blocked'
        ? planned.argv
        : null
  const shown = { ...READY, argv: argv && maskArguments(argv) }
  if (planned.kind === 'blocked') {
    return { ...shown, ready: false, reason: planned.reason, message: planned.message }
  }
  // The record would come back, but it is not the conversation on screen, or may not stay so.
  const unprotected = record.untracked?.fix ?? record.run?.launch.unhooked
  if (unprotected) return { ...shown, ready: false, reason: 'unprotected', message: unprotected }

  const warnings = planned.kind === 'launch' ? [...planned.warnings] : []
  const gateway = gatewayOf(record.program)
  if (gateway) warnings.push(`Reprise cannot bring back what runs behind ${gateway}.`)
  const { run } = record
  if (run?.expected && run.session && run.session.id !== run.expected) {
    const message = 'The conversation on screen is not the recorded one. Keep it, or retry.'
    return { ...shown, ready: false, reason: 'unprotected', message }
  }
  return { ...shown, warnings }
}

export async function forecast(context: PlanningContext, record: PaneRecord): Promise<Plan> {
  return plan(record, await gatherFacts(context, record, { forecast: true }))
}

export async function checkRecords(
  context: PlanningContext,
  records: PaneRecord[],
): Promise<CheckResult> {
  const panes = await Promise.all(
    records.map(async (record) => ({
      id: record.id,
      title: titleOf(record),
      agent: record.launch?.agent ?? null,
      ...readinessOf(record, await forecast(context, record)),
    })),
  )
  return { ready: panes.every(({ ready }) => ready), panes }
}
