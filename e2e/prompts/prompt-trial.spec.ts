// Racing senders, with kills in between. `npm run trial:prompts` runs the long form.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PromptTrial } from '../support/prompt-trial/prompt-trial'
import { checkout, expect, node22, test } from '../support/reprise'

const PROMPTS = Number(process.env.REPRISE_TRIAL_COUNT ?? 40)
const SEED = Number(process.env.REPRISE_TRIAL_SEED ?? 1)

test('no prompt is lost, merged, doubled, or typed into a shell or a question', async ({
  reprise,
}) => {
  test.setTimeout(240_000 + PROMPTS * 3000)
  const trial = new PromptTrial(reprise, SEED)
  const faults = await trial.run(PROMPTS)
  console.log(`Seed ${SEED}: ${JSON.stringify(trial.counts)}`)
  expect(faults).toEqual([])
})

test('the trial fails when the queue is not stored @long', async ({ machine, reprise }) => {
  const bundle = join(machine.root, 'broken')
  cpSync(join(checkout, 'out/host'), bundle, { recursive: true })
  const sound = readFileSync(join(bundle, 'command.cjs'), 'utf8')
  const broken = sound.replace(/stagePrompt\(\w+,\w+\)\{/, '$&return;')
  expect(broken).not.toBe(sound)
  writeFileSync(join(bundle, 'command.cjs'), broken)
  reprise.command = [node22, join(bundle, 'reprise.cjs')]

  expect((await new PromptTrial(reprise, SEED).run(400))[0]).toMatch(/^lost/)
})
