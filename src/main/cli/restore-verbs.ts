import type { Command } from 'commander'
import type { CheckResult } from '../../shared/protocol/methods'
import { troubleRank } from '../../shared/protocol/readiness-order'
import { LOCAL_HOST, type RestoreCause, type RestoreReport } from '../../shared/protocol/state'
import { joinWords } from '../agents/words'
import { localTime } from '../base/local-time'
import { checkStored } from '../machine/check/disk-check'
import { loadState } from '../machine/store/load'
import { loadSettings } from '../server/settings/live-settings'
import { offlineContext } from './offline-context'
import { restoreLabel } from './pane-table'
import { connectFor, onChosenHost, remoteOf } from './remote-link'
import { standbyOfRunningHost, standbyText } from './standby-verbs'
import { warn } from './stderr'
import {
  type CommonOptions,
  connect,
  connectIfRunning,
  oneLine,
  paths,
  print,
  verb,
} from './support'

const CAUSES: Record<RestoreCause, string> = {
  planned: 'a planned stop',
  crash: 'a crash',
  reboot: 'a reboot',
}

function entry(heading: string, details: (string | null | false)[]): string {
  return [oneLine(heading), ...details.filter(Boolean).map((line) => `    ${line}`)].join('\n')
}

export async function check(options: CommonOptions): Promise<CheckResult> {
  const client = await (remoteOf(options) ? connectFor(options) : connectIfRunning())
  const all = await (client?.call('restore.check', {}) ??
    checkStored(paths, offlineContext(), loadState(paths)))
  const panes = onChosenHost(options, all.panes)
  const isConcerned = !options.host || panes.some(({ reason }) => reason === 'unsaved')
  const problems = isConcerned ? (all.problems ?? []) : []
  return { ready: problems.length === 0 && panes.every(({ ready }) => ready), panes, problems }
}

export function verdictOf({ panes, problems = [] }: CheckResult): string {
  if (problems.length > 0) return ['Not safe to reboot.', ...problems].join(' ')
  const total = panes.length
  const ready = panes.filter((pane) => pane.ready).length
  const unchecked = panes.filter(({ reason }) => reason === 'host-unreachable').length
  if (ready === total) return `Safe to reboot: ${ready} of ${total} panes.`
  if (unchecked === 0) return `Not safe to reboot: ${ready} of ${total} panes would come back.`
  const unknown = `${unchecked} of ${total} panes could not be checked`
  const atRisk = total - ready - unchecked
  return atRisk > 0
    ? `Not safe to reboot: ${unknown}, and ${atRisk} would not come back.`
    : `Not known to be safe to reboot: ${unknown}.`
}

function describeCheck(result: CheckResult): string {
  const panes = result.panes.toSorted((a, b) => troubleRank(a) - troubleRank(b))
  const entries = panes.map(({ id, title, ready, reason, argv, message, warnings }) =>
    entry(`${ready ? 'ready' : reason}  ${id}  ${title}`, [
      argv && joinWords(argv),
      message,
      ...warnings,
    ]),
  )
  return [...entries, verdictOf(result)].join('\n')
}

function describeReport(report: RestoreReport | null): string {
  if (!report) return 'Nothing was restored: this host started with no panes.'
  const entries = report.panes.map((pane) => {
    const { message, warnings, actions } = pane.restore
    const offers = actions.length > 0 && `Actions: ${actions.join(', ')}`
    return entry(`${restoreLabel(pane)}  ${pane.id}  ${pane.title}`, [message, ...warnings, offers])
  })
  const why = report.asking === 'crash-loop' ? 'The last two starts died while restoring. ' : ''
  const asking = report.asking ? [`${why}Run "reprise restore" to resume the agents.`] : []
  return [
    `${report.host === LOCAL_HOST ? 'Started' : `${report.host} started`} after ${CAUSES[report.cause]}, ${localTime(report.at)}.`,
    ...(report.lost ? [report.lost] : []),
    ...entries,
    ...asking,
  ].join('\n')
}

export function addRestoreVerbs(program: Command): void {
  verb(program, 'check', 'say what a reboot now would do; exit 1 unless all is ready').action(
    async (options: CommonOptions) => {
      const result = await check(options)
      const standby = remoteOf(options) ? null : await standbyOfRunningHost()
      const lines = [describeCheck(result), ...(standby ? [standbyText(standby)] : [])]
      print(options, standby ? { ...result, standby } : result, lines.join('\n'))
      const mistakes = remoteOf(options) ? [] : loadSettings(paths).problems
      if (mistakes.length > 0) warn(`Check ${paths.settingsFile}: ${mistakes.join('; ')}.`)
      if (!result.ready) process.exitCode = 1
    },
  )

  verb(program, 'report', "show the last restore: its cause and each pane's outcome").action(
    async (options: CommonOptions) => {
      const whole = await (await connectFor(options)).call('restore.report', {})
      const report = whole && { ...whole, panes: onChosenHost(options, whole.panes) }
      print(options, report ?? { cause: null, panes: [] }, describeReport(report))
    },
  )

  verb(program, 'restore [ids...]', 'resume the agents that a start asked about').action(
    async (names: string[], options: CommonOptions) => {
      const client = await connect()
      const panes = await Promise.all(names.map((pane) => client.call('pane.get', { pane })))
      await client.call('restore.run', {
        paneIds: names.length > 0 ? panes.map(({ id }) => id) : undefined,
      })
      const report = await client.call('restore.report', {})
      print(options, report ?? { cause: null, panes: [] }, describeReport(report))
    },
  )
}
