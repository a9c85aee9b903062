// Every turn comes back, or is named as missing. Each step is a column of the support table.
import { existsSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { DRIVERS } from '../support/agent-driver'
import { filesUnder, textOf } from '../support/files'
import { ESC } from '../support/keys'
import { openAgent } from '../support/open-agent'
import { perform, refuseTool } from '../support/perform'
import { expect, type Reprise, test } from '../support/reprise'
import { prepareLoss } from './damage'

/** A turn is on the disk this long after its end. */
const PROMISED_MS = 2000
const SERVICE_UNAVAILABLE = 503
/** Longer than any title, and long enough that a summary is worth having. */
const PADDING = 'Then say “déjà vu” & more.\n'.repeat(120)

/** Asking for the ledger also waits until its turns are kept. */
async function ledgerOf(reprise: Reprise, pane: string): Promise<[string | null, string][]> {
  const turns = await reprise.call('pane.turns', { pane })
  return turns.map(({ prompt, outcome }) => [prompt, outcome])
}

async function takeLongTurn(reprise: Reprise, pane: string, word: string): Promise<string> {
  const prompt = `${PADDING}remember ${word}`
  await reprise.prompt(pane, prompt)
  await reprise.untilText(pane, `noted ${word}`)
  await reprise.untilStatus(pane, 'idle')
  return prompt
}

/** Reboots, and expects a restore with nothing to say. @returns what then reaches the model */
async function recallAfterReboot(
  reprise: Reprise,
  pane: string,
  onceBack?: () => Promise<void>,
): Promise<string> {
  await ledgerOf(reprise, pane)
  await reprise.reboot()
  await onceBack?.()
  const conversation = await reprise.recall(pane)
  expect((await reprise.pane(pane)).restore).toMatchObject({ state: 'confirmed', warnings: [] })
  return conversation
}

for (const [agent, driver] of Object.entries(DRIVERS)) {
  test.describe(agent, () => {
    test.slow()
    const { tool, input, approval } = driver.shell

    test('ends turns in each way', async ({ machine: { model }, reprise }) => {
      const pane = await openAgent(reprise, agent)
      const expected: [string, string][] = []
      const untilLedgerGains = async (prompt: string, outcome: string) => {
        expected.push([prompt, outcome])
        await expect.poll(() => ledgerOf(reprise, pane)).toEqual(expected)
      }

      await test.step('ledger', async () => {
        await untilLedgerGains(await takeLongTurn(reprise, pane, 'walrus'), 'finished')

        model.fail('remember otter', SERVICE_UNAVAILABLE)
        await reprise.remember(pane, 'otter')
        await untilLedgerGains('remember otter', 'finished')

        for (let tries = driver.triesAfterRefusal ?? 1; tries > 0; tries--) model.fail('FAIL')
        await reprise.prompt(pane, 'FAIL')
        await untilLedgerGains('FAIL', 'failed')

        const held = model.hold('HOLD')
        await reprise.prompt(pane, 'HOLD')
        await held.requested
        await perform(reprise, pane, driver.interrupt)
        held.release()
        await untilLedgerGains('HOLD', 'interrupted')

        if (approval) {
          const call = model.callTool('TOOL', tool, input('touch refused.txt'))
          await reprise.prompt(pane, 'TOOL.')
          await refuseTool(reprise, pane, approval)
          // Some agents send the refused prompt again, joined to the next one, hence its full stop.
          call.stop()
          await untilLedgerGains('TOOL.', approval.goesOnIfRefused ? 'finished' : 'interrupted')
        }

        const refuseAgain = async () => {
          if (!approval || !driver.asksAgainOnResume) return
          await reprise.untilStatus(pane, 'waiting')
          await perform(reprise, pane, [{ until: approval.text }, { keys: ESC }])
        }
        expect(await recallAfterReboot(reprise, pane, refuseAgain)).toMatch(
          /remember walrus.*noted otter/s,
        )
        expected.push(['recall turn1x', 'finished'])
        expect(await reprise.json('pane', 'turns', pane)).toMatchObject(
          expected.map(([prompt, outcome]) => ({ prompt, outcome })),
        )
      })
    })

    if (approval) {
      test('asks about three commands at once', async ({ machine, reprise }) => {
        const pane = await openAgent(reprise, agent)
        const files = ['one.txt', 'two.txt', 'three.txt'].map((name) => join(machine.project, name))
        const inputs = files.map((file) => input(`touch ${basename(file)}`))
        machine.model.callTool('TOOLS', tool, ...inputs)
        await reprise.prompt(pane, 'TOOLS')
        await reprise.untilText(pane, approval.text)
        // As a user who goes to a pane only when it says that it needs them.
        const approveIfWaiting = async () => {
          const { status } = await reprise.pane(pane)
          if (status === 'waiting') await reprise.type(pane, approval.keys)
          return [status, files.filter(existsSync)]
        }
        await expect.poll(approveIfWaiting, { intervals: [3000] }).toEqual(['idle', files])
      })
    }

    test('loses the tail of its store', async ({ machine, reprise }) => {
      const pane = await openAgent(reprise, agent)
      await reprise.remember(pane, 'walrus')
      const takeTurnAndLoseIt = async (word: string) => {
        await ledgerOf(reprise, pane)
        const lose = prepareLoss(driver, machine.home, `remember ${word}`)
        await reprise.remember(pane, word)
        await ledgerOf(reprise, pane)
        await reprise.powerOff()
        lose()
      }

      await test.step('mend', async () => {
        await takeTurnAndLoseIt('otter')
        await reprise.start()
        expect(await reprise.recall(pane)).toMatch(/noted walrus.*remember otter.*noted otter/s)
        expect((await reprise.pane(pane)).restore).toMatchObject({
          state: 'confirmed',
          warnings: [expect.stringContaining('mended')],
        })
      })

      await test.step('partial', async () => {
        await takeTurnAndLoseIt('gecko')
        expect(existsSync(reprise.paths.kept)).toBe(true)
        rmSync(reprise.paths.kept, { recursive: true })
        const partial = { state: 'partial', missing: [{ prompt: 'remember gecko' }] }
        await reprise.start()
        await reprise.until(pane, { restore: partial })

        await reprise.untilReady(pane)
        const before = machine.model.requestFor('remember gecko')
        await reprise.json('pane', 'resend', pane)
        await expect.poll(() => machine.model.requestFor('remember gecko')).not.toBe(before)
        expect(machine.model.conversationFor('remember gecko')).not.toContain('noted gecko')
        await expect
          .poll(async () => (await ledgerOf(reprise, pane)).slice(-2))
          .toEqual(Array(2).fill(['remember gecko', 'finished']))
        expect(await recallAfterReboot(reprise, pane)).toMatch(/noted otter.*noted gecko/s)
      })
    })

    const { rewind } = driver
    if (rewind)
      test('takes a turn back', async ({ machine, reprise }) => {
        const pane = await openAgent(reprise, agent)
        const { rewindRecord, transcriptFolder } = driver
        const rewindsWritten = () =>
          filesUnder(join(machine.home, transcriptFolder)).flatMap((file) =>
            textOf(file).split(rewindRecord).slice(1),
          ).length
        let rewinds = 0
        const takeTurnAndRewind = async (word: string) => {
          await reprise.remember(pane, word)
          await ledgerOf(reprise, pane)
          await perform(reprise, pane, rewind(`remember ${word}`))
          if (rewindRecord) await expect.poll(rewindsWritten).toBe(++rewinds)
        }

        await test.step('rewind', async () => {
          await reprise.remember(pane, 'walrus')
          await takeTurnAndRewind('otter')
          await reprise.remember(pane, 'gecko')
          const afterTurn = await recallAfterReboot(reprise, pane)
          expect(afterTurn).toMatch(/noted walrus.*noted gecko/s)
          expect(afterTurn.includes('otter')).toBe(driver.savesRewind === 'never')

          await takeTurnAndRewind('marmot')
          const atOnce = await recallAfterReboot(reprise, pane)
          expect(atOnce).toMatch(/noted walrus.*noted gecko/s)
          expect(atOnce.includes('marmot')).toBe(driver.savesRewind !== undefined)
        })
      })

    test('compacts', async ({ machine, reprise }) => {
      const pane = await openAgent(reprise, agent)
      const prompts: string[] = []
      const takeTurnsAndCompact = async (round: string) => {
        for (let turn = 1; turn <= (driver.turnsToCompact ?? 2); turn++)
          prompts.push(await takeLongTurn(reprise, pane, `${round}${turn}x`))
        await ledgerOf(reprise, pane)
        const text = `summary-of-${round}`.padEnd(driver.shortestSummary ?? 0, ' and so on')
        const summary = machine.model.answerAll(text)
        await perform(reprise, pane, driver.compact)
        summary.stop()
        // An agent may say that it has compacted before it has written that down.
        if (!driver.transcriptFolder) return
        const files = () => filesUnder(join(machine.home, driver.transcriptFolder))
        const isRecord = (line: string) =>
          line.includes(`summary-of-${round}`) && line.includes(driver.compactRecord ?? '')
        const isSaved = () => files().some((file) => textOf(file).split('\n').some(isRecord))
        await expect.poll(isSaved).toBe(true)
      }

      await test.step('compact', async () => {
        await takeTurnsAndCompact('walrus')
        expect(await recallAfterReboot(reprise, pane)).toContain('summary-of-walrus')
        prompts.push('recall turn1x')

        await takeTurnsAndCompact('otter')
        await reprise.remember(pane, 'gecko')
        expect(await recallAfterReboot(reprise, pane)).toMatch(/summary-of-otter.*noted gecko/s)
        prompts.push('remember gecko', 'recall turn2x')
        expect(await ledgerOf(reprise, pane)).toEqual(prompts.map((prompt) => [prompt, 'finished']))
      })
    })

    test.describe(() => {
      test.use({ canLosePower: true })

      test('loses power @privileged', async ({ reprise }) => {
        const pane = await openAgent(reprise, agent)
        await test.step('power', async () => {
          await reprise.remember(pane, 'walrus')
          await reprise.prompt(pane, 'remember otter')
          await reprise.untilText(pane, 'noted otter')
          await reprise.untilStatus(pane, 'idle')
          // The time is what is being tested. Asking the host anything could hasten its sync.
          await delay(PROMISED_MS)
          await reprise.cutPower()
          await reprise.start()
          expect(await reprise.recall(pane)).toMatch(/noted walrus.*remember otter.*noted otter/s)
          expect((await reprise.pane(pane)).restore).toMatchObject({ state: 'confirmed' })
        })
      })
    })
  })
}
