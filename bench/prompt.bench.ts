// What the queue adds to a turn of a real agent, against the same turn typed straight into it.
import { setTimeout as delay } from 'node:timers/promises'
import { CORE_AGENTS } from '../e2e/support/agent-driver'
import { ENTER } from '../e2e/support/keys'
import { expect, test } from '../e2e/support/reprise'
import { randomId } from '../src/shared/protocol/pane'
import { interleaved, median, report, short, spread, timed } from './support/figures'

const TURNS_A_ROUND = 3
/** The queue waits a second after a key, and no turn should pay for the keeping of the one before. */
const REST_MS = 1500
const LOOK_EVERY_MS = 2

for (const agent of CORE_AGENTS) {
  test(`a queued prompt: ${agent}`, async ({ reprise }) => {
    await reprise.start()
    await reprise.json('hooks', 'install', agent)
    const pane = await reprise.open(undefined, { agent })
    await reprise.remember(pane, 'walrus')
    const client = await reprise.client()
    const keys = client.attach(
      pane,
      (message) => message.type === 'output' && keys.ack(message.data.length),
      () => {},
    )
    let turns = 0
    const timeTurns = (takeTurn: (word: string) => Promise<unknown>) => async () => {
      const times = []
      while (times.length < TURNS_A_ROUND) {
        await delay(REST_MS)
        times.push(await timed(() => takeTurn(`turn${++turns}x`)))
      }
      return median(times)
    }

    // The text is already in the input, so the baseline is from Enter to the turn's end.
    const typed = async () => {
      const times = []
      while (times.length < TURNS_A_ROUND) {
        const text = `remember turn${++turns}x`
        await delay(REST_MS)
        keys.input(Buffer.from(text))
        await reprise.untilText(pane, text)
        await delay(REST_MS)
        const before = (await reprise.pane(pane)).lastTurn?.turn
        const takeTurn = async () => {
          keys.input(Buffer.from(ENTER))
          while ((await reprise.pane(pane)).lastTurn?.turn === before) await delay(LOOK_EVERY_MS)
        }
        times.push(await timed(takeTurn))
      }
      return median(times)
    }
    const byCall = timeTurns(async (word) => {
      const promptId = randomId('q')
      await reprise.call('pane.prompt', { pane, promptId, text: `remember ${word}` })
      const { text } = await reprise.call('pane.awaitPrompt', {
        pane,
        promptId,
        timeoutSeconds: 120,
      })
      expect(text).toBe(`noted ${word}`)
    })
    const byCommand = timeTurns(async (word) => {
      const { stdout } = await reprise.cli('pane', 'prompt', pane, `remember ${word}`, '--wait')
      expect(stdout).toContain(`noted ${word}`)
    })

    const [baseline, ...ours] = await interleaved(typed, byCall, byCommand)
    report('a turn that is typed straight in', `${short(median(baseline))} ms`)
    for (const [at, name] of ['without', 'with'].entries()) {
      const added = ours[at].map((ms, round) => ms - baseline[round])
      report(`added, ${name} the command's start-up`, spread(added, ' ms'))
    }
  })
}
