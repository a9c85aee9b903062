// npm run trial:prompts [-- PROMPTS [SEED]]: the long form of the prompt trial.
import { join } from 'node:path'
import { main, root, run, SetupError } from './setup/common.mjs'

await main(() => {
  const [prompts = '1000', seed = '1'] = process.argv.slice(2)
  if (![prompts, seed].every((number) => /^[1-9]\d*$/.test(number))) {
    throw new SetupError('Usage: npm run trial:prompts [-- PROMPTS [SEED]], both whole numbers.')
  }
  const env = { ...process.env, REPRISE_TRIAL_PROMPTS: prompts, REPRISE_TRIAL_SEED: seed }
  const tests = ['e2e', 'prompt-trial', '--grep', 'no prompt is lost']
  run(process.execPath, [join(root, 'scripts', 'test.mjs'), ...tests], { env })
})
