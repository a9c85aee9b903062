// Works a real agent's interface, by the moves in its driver.
import type { Move } from './agent-driver'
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
