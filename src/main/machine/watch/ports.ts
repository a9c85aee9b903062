// The ports on which a pane's programs listen, such as a development server's.
import type { Result } from '../../../shared/protocol/methods'
import { recogniseAgent } from '../../agents/command-line'
import { processTable, processTree } from '../../platform/processes'
import { commandOfProcess } from '../launch/shells'
import type { LivePane } from '../pane/live-pane'

export async function portsOf(panes: LivePane[]): Promise<Result<'pane.ports'>> {
  const all = await processTable.list()
  const trees = panes.map(({ id, child }) => ({
    pane: id,
    // An agent's own ports are for its own parts.
    pids: (child ? processTree(all, child.pid) : []).flatMap((one) =>
      recogniseAgent(commandOfProcess(one), {}) ? [] : one.pid,
    ),
  }))
  const found = await processTable.listeningPorts(trees.flatMap(({ pids }) => pids))
  return trees.flatMap(({ pane, pids }) =>
    [...new Set(pids.flatMap((pid) => found?.get(pid) ?? []))]
      .sort((a, b) => a - b)
      .map((port) => ({ pane, port })),
  )
}
