// The plan cannot foresee every failure, but a resume that has just failed is evidence of one.
import type { CheckResult } from '../../../../shared/protocol/methods'
import type { PaneId, PaneReadiness } from '../../../../shared/protocol/pane'
import type { PaneState } from './state'

export function afterFailedResume<Readiness extends PaneReadiness>(
  forecast: Readiness,
  { outcome, record }: Pick<PaneState, 'outcome' | 'record'>,
): Readiness {
  const hasFailed = outcome.state === 'blocked' && outcome.reason === 'exited' && record.launch
  if (!hasFailed || !forecast.ready) return forecast
  const message = `Its last resume failed, and the next may too. ${outcome.message}`
  return { ...forecast, ready: false, reason: 'exited', message }
}

export function withFailedResumes(
  check: CheckResult,
  stateOf: (id: PaneId) => PaneState | undefined,
): CheckResult {
  const panes = check.panes.map((pane) => {
    const state = stateOf(pane.id)
    return state ? afterFailedResume(pane, state) : pane
  })
  return { ...check, panes, ready: check.ready && panes.every(({ ready }) => ready) }
}
