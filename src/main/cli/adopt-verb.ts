import type { Command } from 'commander'
import type { OutsideAgent } from '../../shared/protocol/history'
import { HostError } from '../../shared/protocol/messages'
import { type Pane, randomId } from '../../shared/protocol/pane'
import { joinWords } from '../agents/words'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { fromEachHost, openHistory } from './history-client'
import { paneTable } from './pane-table'
import { failWithError } from './stderr'
import { type CommonOptions, connect, oneLine, print, verb } from './support'

function describe({
  pid,
  host,
  agent,
  status,
  sessionId,
  title,
  cwd,
  argv,
  refusal,
}: OutsideAgent): string {
  const details = [title, cwd, argv ? joinWords(argv) : 'Its flags cannot be told here.', refusal]
  return [
    `${pid}  ${host}  ${agent}  ${status}  ${sessionId ?? '-'}`,
    ...details.flatMap((line) => (line ? `    ${oneLine(line)}` : [])),
  ].join('\n')
}

function pick(agents: OutsideAgent[], named: string): OutsideAgent {
  const byPid = agents.filter(({ pid }) => String(pid) === named)
  const [found, rival] =
    byPid.length > 0 ? byPid : agents.filter(({ sessionId }) => sessionId?.startsWith(named))
  if (found && !rival) return found
  throw new HostError(
    'not-found',
    `"${named}" names ${found ? 'several agents' : 'no agent'} outside Reprise. See "reprise adopt".`,
  )
}

async function adopt(names: string[], options: CommonOptions & FocusOptions): Promise<void> {
  const history = await openHistory(options)
  const agents = await fromEachHost(history, (host) => history.call('adopt.list', { host }))
  if (names.length === 0) {
    const hint = agents.some(({ refusal }) => !refusal)
      ? ['To stop one there and resume it in a pane, run "reprise adopt ID".']
      : []
    const text =
      [...agents.map(describe), ...hint].join('\n') || 'No agents are running outside Reprise.'
    return print(
      options,
      agents.map((one) => ({ id: String(one.pid), ...one })),
      text,
    )
  }
  const chosen = new Set(names.map((named) => pick(agents, named)))
  const client = await connect()
  const focus = await focusParam(client, options)
  const panes: Pane[] = []
  for (const { host, pid, sessionId } of chosen) {
    try {
      const pane = await client.call('adopt.move', {
        host,
        pid,
        sessionId,
        paneId: randomId('p'),
        focus,
      })
      panes.push(pane)
      if (pane.restore.state === 'blocked') throw new HostError('failed', `${pane.restore.message}`)
    } catch (error) {
      failWithError(error)
    }
  }
  print(options, panes, panes.length > 0 ? paneTable(panes) : '')
}

export function addAdoptVerb(program: Command): void {
  verb(
    program,
    'adopt [ids...]',
    'list agents running outside Reprise, or move those named into panes',
  )
    .addOption(noFocusOption())
    .action(adopt)
}
