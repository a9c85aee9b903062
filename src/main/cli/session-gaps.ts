// What a list of sessions lacks: files that no reader understands, and damaged lines.
import { MAX_LISTED, type SessionList, type SessionSummary } from '../../shared/protocol/history'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { requireAgent } from '../agents/lookup'
import {
  fromEachHost,
  indexedList,
  openHistory,
  type SessionOptions,
  warnOfOutage,
} from './history-client'
import { warn } from './stderr'
import { print, table } from './support'

/** A warning names this many files or sessions, and counts the rest. */
const MAX_NAMED = 5

function namesUnder(heading: string, names: string[], count: number, whereAll: string): string {
  const rest = count > MAX_NAMED ? [`and ${count - MAX_NAMED} more. ${whereAll}`] : []
  return [heading, ...names.slice(0, MAX_NAMED), ...rest].join('\n  ')
}

export function warnOfUnknown(host: string, { unknown }: SessionList): void {
  if (!unknown?.count) return
  const { count, files } = unknown
  const on = host === LOCAL_HOST ? '' : `${host}: `
  const subject = count === 1 ? '1 file is' : `${count} files are`
  const heading = `${on}${subject} damaged or in an unknown format, and left out:`
  const paths = files.map(({ path }) => path)
  warn(namesUnder(heading, paths, count, 'See "reprise sessions list --unknown".'))
}

export function warnOfDamage(sessions: SessionSummary[]): void {
  const names = sessions
    .flatMap((session) => [session, ...session.children])
    .flatMap(({ id, damagedLines }) =>
      damagedLines ? `${id}: ${damagedLines} ${damagedLines === 1 ? 'line' : 'lines'}` : [],
    )
  const whereAll = 'With --json, each has "damagedLines".'
  if (names.length > 0)
    warn(namesUnder('Some lines are damaged, and left out:', names, names.length, whereAll))
}

export async function listUnknown(options: SessionOptions & { limit?: number }): Promise<void> {
  const { agent, limit = MAX_LISTED } = options
  if (agent) requireAgent(agent)
  const client = await openHistory(options)
  const unchecked = new Set(client.hosts)
  const all = await fromEachHost(client, async (host) => {
    const request = { host, agent, limit: Math.min(limit, MAX_LISTED) }
    const { unknown, stale, problems } = await indexedList(client, request)
    if (stale) warnOfOutage(stale.reason, 'Its files were not checked.')
    else if (!unknown) warn(`${host} runs an older Reprise, which does not name such files.`)
    else if (problems.length === 0) unchecked.delete(host)
    return unknown?.files.map((file) => ({ ...file, host })) ?? []
  })
  const files = all.slice(0, limit)
  const rows = files.map((file) => [file.agent, file.host, file.path])
  const none = unchecked.size > 0 ? 'None were found in what could be read.' : 'None were found.'
  const text = rows.length > 0 ? table([['AGENT', 'HOST', 'FILE'], ...rows]) : none
  print(options, files, text)
}
