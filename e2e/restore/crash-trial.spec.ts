// Kills the host at random moments. `npm run trial` runs the long form.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CrashTrial } from '../support/crash-trial'
import { checkout, expect, test } from '../support/reprise'

const KILLS = Number(process.env.REPRISE_TRIAL_KILLS ?? 30)
const SEED = Number(process.env.REPRISE_TRIAL_SEED ?? 1)
const SHARDS = 2

for (let shard = 0; shard < SHARDS; shard++) {
  test(`killing the host at random moments loses nothing (part ${shard + 1})`, async ({
    reprise,
  }) => {
    test.setTimeout(120_000 + KILLS * 10_000)
    const trial = new CrashTrial(reprise, join(checkout, 'out/host'), SEED * SHARDS + shard)
    const faults = await trial.run(Math.ceil(KILLS / SHARDS))
    console.log(`Seed ${SEED}, part ${shard + 1}: ${JSON.stringify(trial.counts)}`)
    expect(faults).toEqual([])
    expect(trial.counts.idsAcknowledged).toBeGreaterThanOrEqual(trial.counts.hooks)
  })
}

test('the trial fails when a hook is answered before its change is stored', async ({
  machine,
  reprise,
}) => {
  const bundle = join(machine.root, 'broken')
  cpSync(join(checkout, 'out/host'), bundle, { recursive: true })
  const sound = readFileSync(join(bundle, 'command.cjs'), 'utf8')
  // Session changes are written half a second after they are acknowledged; all else is as before.
  const broken = sound
    .replace(
      /stageSessionChange\(\w+\)\{/,
      '$&this.late??=setTimeout(()=>{this.late=null;this.commit("synced")},500);',
    )
    .replace(/commit\(durability\)\{/, '$&if(this.late&&!this.meta.size)return true;')
  expect(broken.length - sound.length).toBeGreaterThan(100)
  writeFileSync(join(bundle, 'command.cjs'), broken)

  const trial = new CrashTrial(reprise, bundle, SEED)
  const faults = await trial.run(60)
  console.log(`With write-ahead broken, after ${trial.counts.kills} kills: ${faults[0]}`)
  expect(faults[0]).toMatch(/^lost id/)
})
