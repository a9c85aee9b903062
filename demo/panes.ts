// Opens the demo's panes, talks to their agents, and follows them through a restore.
import { messageOf } from '../src/shared/protocol/messages'
import type { Pane } from '../src/shared/protocol/pane'
import type { ReportedPane, RestoreReport } from '../src/shared/protocol/state'
import { AGENTS, CLAUDE, CODEX, type DemoAgent, HERMES } from './agents'
import type { CutOutcome } from './power-switch'
import type { Reprise } from './reprise'

export interface AgentPane {
  agent: DemoAgent
  id: string
}

async function takeTurn(
  reprise: Reprise,
  { agent, id }: AgentPane,
  prompt: string,
  expected: string,
): Promise<void> {
  await reprise.waitForPane(id, '--status', 'idle')
  await reprise.waitForPane(id, '--text', agent.driver.readyText)
  await reprise.run('pane', 'send', id, prompt, '--enter')
  await reprise.until(`${agent.label} to answer "${prompt}"`, async () => {
    const pane = (await reprise.run<Pane[]>('pane', 'list')).find((each) => each.id === id)
    if (!pane) throw new Error(`${agent.label}'s pane was closed.`)
    if (pane.status !== 'idle' || !pane.sessionId) return false
    // An agent may write its transcript a moment after it reports the turn's end.
    const stored = await reprise
      .run<{ messages: { text: string }[] }>('sessions', 'show', pane.sessionId)
      .catch(() => undefined)
    return stored?.messages.some(({ text }) => text.includes(expected))
  })
}

/** Sends a prompt, and waits until the turn is over and the agent's store holds `expected`. */
export async function converse(
  reprise: Reprise,
  pane: AgentPane,
  prompt: string,
  expected: string,
): Promise<void> {
  try {
    await takeTurn(reprise, pane, prompt, expected)
  } catch (error) {
    // The screen goes with the scratch folder, and is likely to show the cause.
    const screen = await reprise
      .run<string>('pane', 'read', pane.id, '--lines', '25')
      .catch(() => '')
    if (!screen) throw error
    throw new Error(`${messageOf(error)}\n\n${pane.agent.label}'s screen:\n${screen}`)
  }
}

/** Opens two rows of two: Hermes and Claude Code above a shell and Codex. */
export async function openPanes(reprise: Reprise): Promise<AgentPane[]> {
  const open = async (...words: string[]): Promise<string> =>
    (await reprise.run<Pane>('pane', 'new', ...words)).id
  const openAgent = async (agent: DemoAgent, ...place: string[]): Promise<AgentPane> => ({
    agent,
    id: await open('--agent', agent.id, ...place),
  })
  const hermes = await openAgent(HERMES)
  const claude = await openAgent(CLAUDE, '--right', hermes.id)
  const codex = await openAgent(CODEX, '--below', claude.id)
  const shell = await open('--below', hermes.id)
  await reprise.waitForPane(shell, '--text', '$')
  await reprise.run('pane', 'send', shell, 'demo-help', '--enter')
  return [hermes, claude, codex]
}

export async function takeFirstTurns(reprise: Reprise, panes: AgentPane[]): Promise<void> {
  await Promise.all(
    panes.map(async (pane) => {
      const { prompt, answer } = pane.agent.firstTurn
      await converse(reprise, pane, prompt, answer)
      console.log(`  ${pane.agent.label} has answered "${prompt}"`)
    }),
  )
}

/** An agent that is `pending` and offers actions is asleep, and will stay so. */
function isOnItsWay({ restore }: ReportedPane): boolean {
  return restore.state === 'launched' || (restore.state === 'pending' && !restore.actions.length)
}

function describePane({ agent, sessionId, restore }: ReportedPane): string {
  const label = AGENTS.find(({ id }) => id === agent)?.label ?? agent ?? 'Shell'
  const line = `  ${label.padEnd(13)}${restore.state.padEnd(11)}${sessionId ?? ''}`.trimEnd()
  return restore.message ? `${line}\n    ${restore.message}` : line
}

export async function awaitRestore(reprise: Reprise): Promise<CutOutcome> {
  const { cause, asking, panes } = await reprise.until('the panes to come back', async () => {
    const report = await reprise.run<RestoreReport>('report')
    return (report.asking || !report.panes.some(isOnItsWay)) && report
  })
  if (panes.length === 0) return { allCameBack: true, summary: 'There were no panes to restore.' }
  const lines = [`Reprise is back. Cause: ${cause}.`, ...panes.map(describePane)]
  if (asking === 'crash-loop') lines.push('The power went twice in a row during a restore.')
  if (asking)
    lines.push('Reprise asks before resuming: answer in the window, or run "reprise restore".')
  return {
    allCameBack:
      !asking && !panes.some(({ restore }) => ['blocked', 'mismatch'].includes(restore.state)),
    summary: lines.join('\n'),
  }
}
