// What a reboot now would do: the plan, worked out and not acted on.

import type { CheckResult } from '../../../shared/protocol/methods'
import type { PaneReadiness } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { joinWords } from '../../agents/words'
import { maskArguments } from '../../base/secrets'
import { gatewayOf } from '../launch/gateways'
import { titleOf } from '../store/record-labels'
import type { PaneRecord, Run } from '../store/records'
import type { Ledger, Ledgers } from '../store/turns'
import { gatherFacts } from './facts'
import { ledgerFor } from './owed-turns'
import { argvOf, type Plan, plan } from './plan'
import type { FactSources } from './sources'
import { hadEnded, nameTurns } from './turn-facts'

export const READY: PaneReadiness = {
  ready: true,
  reason: null,
  message: null,
  warnings: [],
  argv: null,
}

function argvOfPlan(planned: Plan): string[] | null {
  if (planned.kind === 'shell') return null
  return planned.kind === 'launch' ? argvOf(planned.invocation) : planned.argv
}

/** @param run the pane's agent, if that is running now */
export function readinessOf(record: PaneRecord, planned: Plan, run: Run | null): PaneReadiness {
  const argv = argvOfPlan(planned)
  const shown = { ...READY, argv: argv && maskArguments(argv) }
  if (planned.kind === 'blocked') {
    return { ...shown, ready: false, reason: planned.reason, message: planned.message }
  }
  // The record would come back, but it is not the conversation on screen, or may not stay so.
  const unprotected = record.untracked?.fix ?? run?.launch.unhooked
  if (unprotected) return { ...shown, ready: false, reason: 'unprotected', message: unprotected }

  const warnings = planned.kind === 'launch' ? [...planned.warnings] : []
  const gateway = gatewayOf(record.program)
  const what = run?.behind ? 'anything else that runs' : 'what runs'
  if (gateway) warnings.push(`Reprise cannot bring back ${what} behind ${gateway}.`)
  if (run?.expected && run.session && run.session.id !== run.expected) {
    const message = 'The conversation on screen is not the recorded one. Keep it, or retry.'
    return { ...shown, ready: false, reason: 'unprotected', message }
  }
  const missing = planned.kind === 'launch' ? planned.missing.filter(hadEnded) : []
  const message = `The conversation would come back without ${nameTurns(missing)}.`
  // Turns that an earlier resume already lacked are no worse off after another.
  if (missing.some(({ debt }) => debt === 'owed'))
    return { ...shown, ready: false, reason: 'partial', message, warnings }
  if (planned.kind === 'shell' && record.program) {
    const line = joinWords(record.program.argv)
    return {
      ...shown,
      warnings,
      message: `Comes back as a shell. ${line} does not outlast a reboot.`,
    }
  }
  return { ...shown, warnings: missing.length > 0 ? [...warnings, message] : warnings }
}

/** @param ledger the pane's turns, for a forecast that reads the transcript through */
export async function forecast(
  context: FactSources,
  record: PaneRecord,
  ledger?: Ledger,
): Promise<Plan> {
  const planned = plan(record, await gatherFacts(context, record, { forecast: true, ledger }))
  if (planned.kind !== 'launch') return planned
  // Only a warning: a desktop session or a service may well hand Reprise the same key next time.
  const { env } = planned.invocation
  const borrowed = (await context.login.borrowedCredentials()).filter(
    (name) =>
      env[name] === context.login.inherited[name] &&
      planned.descriptor.variables.credentials.includes(name),
  )
  const warnings = borrowed.map(
    (name) =>
      `${name} comes from where Reprise was started, not from your profile. If the next start lacks it, this pane will be blocked.`,
  )
  return { ...planned, warnings: [...planned.warnings, ...warnings] }
}

export async function checkRecords(
  context: FactSources,
  records: PaneRecord[],
  ledgers: Ledgers,
  isRunning: (record: PaneRecord) => boolean = () => false,
): Promise<CheckResult> {
  const panes = await Promise.all(
    records
      .filter(({ transit }) => !transit)
      .map(async (record) => ({
        id: record.id,
        host: LOCAL_HOST,
        title: titleOf(record),
        agent: record.launch?.agent ?? null,
        ...readinessOf(
          record,
          await forecast(
            context,
            record,
            ledgerFor(record, ledgers.get(record.id) ?? [], ledgers.values()),
          ),
          isRunning(record) ? record.run : null,
        ),
      })),
  )
  return { ready: panes.every(({ ready }) => ready), panes }
}
