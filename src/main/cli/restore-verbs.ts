import type { Command } from 'commander'
import type { CheckResult } from '../../shared/protocol/methods'
import { LOCAL_HOST, type RestoreCause, type RestoreReport } from '../../shared/protocol/state'
import { joinWords } from '../agents/words'
import { checkRecords } from '../machine/plan/readiness'
import { loadState } from '../machine/store/load'
import { restoreLabel } from './pane-verbs'
import { connectFor, onChosenHost, remoteOf } from './remote-link'
import {
  type CommonOptions,
  connect,
  connectIfRunning,
  offlineContext,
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
  return [heading, ...details.filter(Boolean).map((line) => `    ${line}`)].join('\n')
}

async function checkWithoutHost(): Promise<CheckResult['panes']> {
  const { panes, ledgers, remotes } = loadState(paths).state
  const records = panes.filter(({ closed }) => !closed || closed.provisional)
  const lastSeen = remotes.flatMap(({ name: host, panes: copies }) =>
    copies.flatMap(({ view: { id, title, agent, readiness }, closed }) => {
      const warnings = [
        ...readiness.warnings,
        `As last seen: with no host running, ${host} was not asked.`,
      ]
      return closed ? [] : { id, host, title, agent, ...readiness, warnings }
    }),
  )
  return [...(await checkRecords(offlineContext(), records, ledgers)).panes, ...lastSeen]
}

export async function check(options: CommonOptions): Promise<CheckResult> {
  const client = await (remoteOf(options) ? connectFor(options) : connectIfRunning())
  const all = client ? (await client.call('restore.check', {})).panes : await checkWithoutHost()
  const panes = onChosenHost(options, all)
  return { ready: panes.every(({ ready }) => ready), panes }
}

function describeCheck({ panes }: CheckResult): string {
  const entries = panes.map(({ id, title, ready, reason, argv, message, warnings }) =>
    entry(`${ready ? 'ready' : reason}  ${id}  ${title}`, [
      argv && joinWords(argv),
      message,
      ...warnings,
    ]),
  )
  const ready = panes.filter((pane) => pane.ready).length
  return [...entries, `Safe to reboot: ${ready} of ${panes.length} panes.`].join('\n')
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
    `${report.host === LOCAL_HOST ? 'Started' : `${report.host} started`} after ${CAUSES[report.cause]}, ${new Date(report.at).toLocaleString()}.`,
    ...entries,
    ...asking,
  ].join('\n')
}

export function addRestoreVerbs(program: Command): void {
  verb(program, 'check', 'say what a reboot now would do; exit 1 unless all is ready').action(
    async (options: CommonOptions) => {
      const result = await check(options)
      print(options, result, describeCheck(result))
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
