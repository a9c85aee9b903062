// The last look before a prompt is typed: is the agent really there, at an empty input?
import type { AgentInput, Screen } from '../../agents/input-contract'
import { pollUntil } from '../../base/async'
import { processTable } from '../../platform/processes'
import type { LivePane } from '../pane/live-pane'
import type { Obstacle } from '../pane/state/events'
import type { ActiveAgent } from '../pane/state/state'

/** Behind a typed agent is a shell, which would run what is typed once the agent has gone. */
export async function isInFront({ record, child }: LivePane, agent: ActiveAgent): Promise<boolean> {
  const found = await processTable.get(agent.pid)
  const known = record.run?.process
  if (!found || found.stopped || (known && known.started !== found.started)) return false
  if (child?.pid === agent.pid) return true
  return found.foregroundGroup === null || found.foregroundGroup === found.group
}

/** What a terminal sends, to a program that has asked, when it gets the focus. */
const FOCUS_IN = '\x1b[I'
const REFOCUS_MS = 1000

export interface Look {
  screen: Screen
  /** Null for a screen that the descriptor does not know. */
  input: Exclude<AgentInput, 'unfocused'> | null
}

/** Once the user has left its pane, an agent may show its input only if told that it has the focus. */
export async function lookAtInput(pane: LivePane, agent: ActiveAgent): Promise<Look> {
  const read = (screen: Screen): AgentInput | null => agent.descriptor.readInput?.(screen) ?? null
  let screen = await pane.terminal.screen()
  if (read(screen) === 'unfocused' && (await isInFront(pane, agent))) {
    pane.terminal.type(FOCUS_IN)
    const hasRedrawn = async (): Promise<boolean> => {
      screen = await pane.terminal.screen()
      return read(screen) !== 'unfocused'
    }
    await pollUntil(hasRedrawn, REFOCUS_MS, 20)
  }
  const input = read(screen)
  return { screen, input: input === 'unfocused' ? null : input }
}

/** On a busy machine, an agent can be quiet for a long time before it draws anything. */
const DRAWN_WITHIN_MS = 60_000

function isYetToDraw({ rows, cursor }: Screen, agent: ActiveAgent): boolean {
  if (!agent.descriptor.readInput || !agent.isOnlyQuiet) return false
  const isBlank = cursor.isVisible && rows.slice(cursor.row).every((row) => row === '')
  return isBlank && performance.now() - agent.startedAt < DRAWN_WITHIN_MS
}

function obstacleByKeys({ typing }: ActiveAgent): Obstacle | null {
  if (typing.line !== '' || typing.doubt === 'draft') return 'draft'
  return typing.doubt === 'menu' ? 'dialog' : null
}

function obstacleOf(input: Look['input'], agent: ActiveAgent): Obstacle | null {
  if (input === 'empty') return null
  if (input === 'suggestion') return obstacleByKeys(agent) === 'draft' ? 'draft' : null
  // Of a screen that Reprise cannot read, only the keys and the agent's own reports tell.
  const isUnseen = agent.isOnlyQuiet || agent.hasShownInput
  return input ?? obstacleByKeys(agent) ?? (isUnseen ? 'unseen' : null)
}

/** Tells the pane when a starting agent shows its empty input. */
export async function lookForInput(pane: LivePane): Promise<void> {
  const { agent } = pane
  const readInput = agent?.descriptor.readInput
  if (!agent || !readInput || agent.hasShownInput || pane.lastOutputAt <= agent.startedAt) return
  const isEmpty = readInput(await pane.terminal.screen()) === 'empty'
  if (isEmpty && pane.agent?.tokenHash === agent.tokenHash) pane.dispatch({ kind: 'input-drawn' })
}

export interface InputCheck {
  obstacle: Obstacle | null
  /** The descriptor knows this screen, so it will also show when the prompt has arrived. */
  isReadable: boolean
  takesPaste: boolean
}

export async function checkInput(
  pane: LivePane,
  agent: ActiveAgent,
  text: string,
): Promise<InputCheck> {
  const { screen, input: shown } = await lookAtInput(pane, agent)
  const { takesPaste } = screen
  // Until the agent has drawn again, its screen does not show the last keys.
  const isStale = pane.lastOutputAt < pane.state.lastKeyAt && agent.typing.line !== ''
  const input = isStale ? null : shown
  const isFirstSight = input === 'empty' && !agent.hasShownInput
  if (isFirstSight && pane.agent?.tokenHash === agent.tokenHash)
    pane.dispatch({ kind: 'input-drawn' })
  const onScreen = input === null && isYetToDraw(screen, agent) ? 'busy' : obstacleOf(input, agent)
  const unfit = !takesPaste && /[\n\t]/.test(text) ? 'no-paste' : null
  const obstacle = (await isInFront(pane, agent)) ? (onScreen ?? unfit) : 'not-in-front'
  return { obstacle, isReadable: input !== null, takesPaste }
}
