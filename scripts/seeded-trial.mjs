// npm run trial:prompts or trial:moves [-- COUNT [SEED]]: the long form of a trial in the suite.
import { join } from 'node:path'
import { main, root, run, SetupError } from './setup/common.mjs'

const TRIALS = {
  prompts: { count: '1000', tests: ['prompt-trial', '--grep', 'no prompt is lost'] },
  moves: { count: '200', tests: ['move-trial'] },
}

await main(() => {
  const name = process.argv[2] === 'moves' ? 'moves' : 'prompts'
  const [count = TRIALS[name].count, seed = '1'] = process.argv.slice(3)
  if (![count, seed].every((number) => /^[1-9]\d*$/.test(number))) {
    throw new SetupError(`Usage: npm run trial:${name} [-- COUNT [SEED]], both whole numbers.`)
  }
  const env = { ...process.env, REPRISE_TRIAL_COUNT: count, REPRISE_TRIAL_SEED: seed }
  run(process.execPath, [join(root, 'scripts', 'test.mjs'), 'e2e', ...TRIALS[name].tests], { env })
})
