import type { TerminalSize } from '../../shared/protocol/messages'
import { type Pane, type PaneId, randomId } from '../../shared/protocol/pane'
import type { SplitDirection } from '../../shared/protocol/split-tree'
import { type AgentInfo, changesPaneOf, type HostState } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { agentsOn, needsConsent } from '../host/per-host'
import { activeHost, activeTab, activeWorkspace } from '../host/selectors'
import { hostState } from '../host/store'
import { focusedTerminal, focusTerminalIfFree } from '../terminal/focus'
import { estimateCell, sizeForBox } from '../terminal/font'
import { uncover } from '../ui/cover'
import { openDialog } from '../ui/view-store'
import { place, WHOLE_TAB } from './geometry'

/** A split beside a pane, or else a new tab, by default in the active workspace. */
export interface Placement {
  split?: { pane: PaneId; direction: SplitDirection }
  workspaceId?: string
}

export interface LaunchChoice {
  agent: string
  launcher?: string
}

/** Each agent that is installed, followed by its launchers, which may start one in a container. */
export function launchChoices(agents: AgentInfo[]): (LaunchChoice & { label: string })[] {
  return agents.flatMap(({ id: agent, name, path, launchers }) => [
    ...(path ? [{ agent, label: name }] : []),
    ...launchers.map((launcher) => ({ agent, launcher, label: launcher })),
  ])
}

/** What a pane's header and padding take from its terminal, as set in panes.css. */
const PANE_CHROME = { width: 11, height: 37 }

export function hostOf({ split, workspaceId }: Placement): string {
  const state = hostState()
  const owner = split
    ? (state.panes[split.pane] ?? changesPaneOf(state, split.pane))
    : state.layout.workspaces.find(({ id }) => id === workspaceId)
  return owner?.host ?? activeHost(state)
}

/** So that a program starts at its final size, instead of drawing twice. */
export function expectedSize({ split }: Placement): TerminalSize | undefined {
  const stage = document.querySelector('.stage')
  const state = hostState()
  const cell = focusedTerminal()?.terminal.dimensions?.css.cell ?? estimateCell(state.appearance)
  if (!stage || !cell?.width) return undefined
  const tab = activeTab(state)
  const placed = tab && place(tab.root).panes.find(({ paneId }) => paneId === split?.pane)
  const box = placed?.box ?? WHOLE_TAB
  const width = (stage.clientWidth * box.width) / (split?.direction === 'row' ? 2 : 1)
  const height = (stage.clientHeight * box.height) / (split?.direction === 'column' ? 2 : 1)
  return sizeForBox({ width: width - PANE_CHROME.width, height: height - PANE_CHROME.height }, cell)
}

async function createPane(choice: Partial<LaunchChoice>, placement: Placement): Promise<void> {
  const state = hostState()
  const { split, workspaceId = activeWorkspace(state)?.id } = placement
  const home = workspaceId ? { workspaceId } : { cwd: state.info.home }
  await callHost('pane.create', {
    id: randomId('p'),
    ...choice,
    size: expectedSize(placement),
    ...(split ? { split } : home),
  })
}

export function startShell(placement: Placement): void {
  void createPane({}, placement)
}

/** Asks first when the agent's config would have to change. */
export function startAgent({ agent, launcher }: LaunchChoice, placement: Placement): void {
  const start = (): void => void createPane({ agent, launcher }, placement)
  const host = hostOf(placement)
  if (needsConsent(hostState(), host, agent)) openDialog({ kind: 'consent', host, agent, start })
  else start()
}

export async function forkPane(pane: PaneId): Promise<void> {
  await callHost('pane.fork', { pane, id: randomId('p') })
}

export function forkRefusal(
  state: HostState,
  { host, agent, sessionId }: Pane,
): string | undefined {
  if (!sessionId) return 'No conversation yet'
  return agentsOn(state, host).some(({ id, canFork }) => id === agent && canFork)
    ? undefined
    : 'This agent cannot'
}

let showElsewhere: ((pane: PaneId) => void) | undefined

/** For a page that shows one pane at a time, and not the tabs and splits. */
export function showPanesWith(show: (pane: PaneId) => void): void {
  showElsewhere = show
}

export async function showPane(pane: PaneId): Promise<void> {
  if (showElsewhere) return showElsewhere(pane)
  uncover()
  await callHost('pane.focus', { pane })
  focusTerminalIfFree()
}
