// Works a real agent's interface, by the moves in its driver.
import type { AgentDriver, Move } from './agent-driver'
import { ESC } from './keys'
import { expect, type Reprise } from './reprise'

const SCREEN_LINES = 36

export async function perform(reprise: Reprise, pane: string, moves: Move[]): Promise<void> {
  const screen = () =>
    expect.poll(() => reprise.call('pane.read', { pane, lines: SCREEN_LINES }), {
      intervals: [100],
    })
  for (const move of moves) {
    if ('command' in move) await reprise.prompt(pane, move.command)
    else if ('keys' in move) await reprise.type(pane, move.keys)
    else if ('until' in move) await screen().toMatch(move.until)
    else await screen().not.toMatch(move.untilGone)
  }
  await reprise.untilReady(pane)
}

/** Waits for the agent's question about a command, and says no with its own keys. */
export async function refuseTool(
  reprise: Reprise,
  pane: string,
  { text, refusalKeys = ESC, refusalQuestion }: NonNullable<AgentDriver['shell']['approval']>,
): Promise<void> {
  await reprise.untilStatus(pane, 'waiting')
  await reprise.untilText(pane, text)
  // A dialog ignores keys for its first moments.
  const refuse = async () => {
    const { status } = await reprise.pane(pane)
    const isAsked = refusalQuestion && (await reprise.read(pane)).includes(refusalQuestion.text)
    if (status === 'waiting') await reprise.type(pane, isAsked ? refusalQuestion.keys : refusalKeys)
    return status
  }
  await expect.poll(refuse, { intervals: [3000] }).toBe('idle')
}
