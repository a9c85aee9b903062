// Cuts the power for real at seeded moments. `npm run trial:power` runs the long form.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Cast, REAL_AGENTS, STAND_INS } from '../support/power-trial/cast'
import { runPowerTrial } from '../support/power-trial/run'
import { type Round, schedule } from '../support/power-trial/schedule'
import { Tally } from '../support/power-trial/tally'
import { checkout, expect, test } from '../support/reprise'

interface Size {
  cuts: number
  disks: number
}

interface Asked {
  seed: number
  standIns: Size
  real: Size
  /** Where the counts and the evidence of faults go. By default, the test's own output folder. */
  folder?: string
}

const SHORT: Asked = { seed: 1, standIns: { cuts: 11, disks: 3 }, real: { cuts: 3, disks: 1 } }
const ASKED: Asked = { ...SHORT, ...JSON.parse(process.env.REPRISE_POWER_TRIAL ?? '{}') }
const SOUND_BUNDLE = join(checkout, 'out/host')

async function run(
  name: string,
  cast: Cast,
  episodes: Round[][],
  disks: number,
  bundle = SOUND_BUNDLE,
) {
  // Each wait in the trial has a limit of its own.
  test.setTimeout(0)
  const folder = ASKED.folder ?? test.info().outputDir
  const tally = new Tally(join(folder, `${name}.json`), ASKED.seed)
  await runPowerTrial({ cast, bundle, tally, episodes, disks, evidence: join(folder, name) })
  console.log(`${name}: ${JSON.stringify(tally.summary(), null, ASKED.folder ? 2 : 0)}`)
  return tally
}

test('the power trial fails when transcripts and copies are not synced @privileged', async () => {
  const bundle = test.info().outputPath('without-sync')
  cpSync(SOUND_BUNDLE, bundle, { recursive: true })
  // These two do all work on agents' stores and their copies. The host's own records stay synced.
  for (const file of ['helper.cjs', 'store-worker.cjs'].map((name) => join(bundle, name)))
    writeFileSync(file, `require('node:fs').fsyncSync = () => {};\n${readFileSync(file, 'utf8')}`)

  const episodes = schedule(ASKED.seed, 2, [['over 2 s after a turn']])
  const { faults } = await run('without-sync', STAND_INS, episodes, 2, bundle)
  expect(faults).toContainEqual(expect.stringMatching(/^lost turn/))
})

for (const [title, name, cast, { cuts, disks }] of [
  ['with stand-ins @privileged', 'stand-ins', STAND_INS, ASKED.standIns],
  ['with real agents @long @privileged', 'real', REAL_AGENTS, ASKED.real],
] as const) {
  test(`power cuts lose no turn that had ended two seconds before, ${title}`, async () => {
    const tally = await run(name, cast, schedule(ASKED.seed, cuts), disks)
    expect(tally.faults).toEqual([])
    expect(tally.cuts).toBe(cuts)
  })
}
