// The short form of `npm run trial:moves`.
import { MoveTrial } from '../support/move-trial/move-trial'
import { test } from '../support/remote'

const MOVES = Number(process.env.REPRISE_TRIAL_COUNT ?? 5)
const SEED = Number(process.env.REPRISE_TRIAL_SEED ?? 1)

test('an interrupted move leaves one side with every turn and file @privileged', async ({
  reprise,
  makeRemote,
}) => {
  test.setTimeout(300_000 + MOVES * 30_000)
  const trial = new MoveTrial(reprise, await makeRemote({ homeBytes: 120 * 2 ** 20 }), SEED)
  await trial.run(MOVES).finally(() => console.log(`Seed ${SEED}: ${JSON.stringify(trial.tally)}`))
})
