// npm run trial:power: the long form of the power trial.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { main, root, run, SetupError } from './setup/common.mjs'

const USAGE =
  'Usage: npm run trial:power [-- [stand-ins | real] [--cuts N] [--seed N] [--disks N]], ' +
  'each N a whole number.'

/** Each disk takes a loop device. Real agents on more disks would only queue for the processor. */
const SIZES = { standIns: { cuts: 1000, disks: 5 }, real: { cuts: 100, disks: 2 } }
/** @type {Record<string, string>} */
const TITLES = { 'stand-ins': 'with stand-ins|not synced', real: 'with real agents' }

/** @returns {{ part?: string, numbers: Record<string, number> }} */
function readArguments() {
  const text = /** @type {const} */ ({ type: 'string' })
  const { values, positionals } = parseArgs({
    options: { cuts: text, seed: text, disks: text },
    strict: false,
  })
  const isKnown = (/** @type {[string, unknown]} */ [name, value]) =>
    ['cuts', 'seed', 'disks'].includes(name) && /^[1-9]\d*$/.test(String(value))
  const [part, ...more] = positionals
  const given = Object.entries(values)
  if (!given.every(isKnown) || more.length > 0 || (part && !Object.hasOwn(TITLES, part)))
    throw new SetupError(USAGE)
  return { part, numbers: Object.fromEntries(given.map(([name, value]) => [name, Number(value)])) }
}

await main(() => {
  const { part, numbers } = readArguments()
  const { seed = 1, ...size } = numbers
  // Not in test-results, which every run of any test empties.
  const folder = join(root, 'trial-results', `power-${part ?? 'all'}-seed-${seed}`)
  rmSync(folder, { recursive: true, force: true })
  console.log(`Seed ${seed}. The counts so far are in ${folder}`)

  const standIns = { ...SIZES.standIns, ...size }
  const asked = { seed, folder, standIns, real: { ...SIZES.real, ...size } }
  const only = part ? ['--grep', TITLES[part] ?? ''] : []
  // One part at a time. Together they overload two cores, and a turn can take over 2 s to be kept.
  const tests = ['e2e', 'power-trial', '--workers=1', '--require-privileged', ...only]
  run(process.execPath, [join(root, 'scripts', 'test.mjs'), ...tests], {
    env: { ...process.env, REPRISE_POWER_TRIAL: JSON.stringify(asked) },
  })
})
