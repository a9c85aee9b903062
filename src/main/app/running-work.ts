import { basename } from 'node:path'
import type { Pane } from '../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { type ProcessInfo, processTable, processTree } from '../platform/processes'

/** Login shells put a dash before their name. */
const SHELL_NAME = /^-?(sh|bash|dash|zsh|fish|nu|pwsh|powershell|cmd)(\.exe)?$/i

function runsSomething(pane: Pane, processes: ProcessInfo[]): boolean {
  if (pane.status !== 'shell' && pane.status !== 'asleep') return true
  const [top, ...descendants] = pane.pid === null ? [] : processTree(processes, pane.pid)
  if (!top) return false
  const isPrompt = SHELL_NAME.test(basename(top.argv[0] ?? '')) && !top.argv.includes('-c')
  return !isPrompt || descendants.length > 0
}

/** Remote panes run on whatever this app does. */
function localPanes(state: HostState): Pane[] {
  return Object.values(state.panes).filter(({ host }) => host === LOCAL_HOST)
}

export function hasWorkingAgent(state: HostState): boolean {
  return localPanes(state).some(({ status }) => status === 'working' || status === 'waiting')
}

/** Whether stopping the host would end anything other than shells at their prompts. */
export async function hasRunningWork(state: HostState): Promise<boolean> {
  const processes = await processTable.list()
  return localPanes(state).some((pane) => runsSomething(pane, processes))
}
