// npm run trial [-- KILLS [SEED]]: the long form of the crash trial.
import { join } from 'node:path'
import { main, root, run, SetupError } from './setup/common.mjs'

await main(() => {
  const [kills = '1000', seed = '1'] = process.argv.slice(2)
  if (![kills, seed].every((number) => /^[1-9]\d*$/.test(number))) {
    throw new SetupError('Usage: npm run trial [-- KILLS [SEED]], both whole numbers.')
  }
  const env = { ...process.env, REPRISE_TRIAL_KILLS: kills, REPRISE_TRIAL_SEED: seed }
  run(process.execPath, [join(root, 'scripts', 'test.mjs'), 'e2e', 'crash-trial'], { env })
})
