// Agents that no shim announces, or whose hooks are off, are followed from their own evidence.

import { join } from 'node:path'
import { findProgram } from '../../src/main/platform/programs'
import { DRIVERS, longUnlessClaude } from '../support/agent-driver'
import { writeFile } from '../support/files'
import { ENTER, UP } from '../support/keys'
import { type Machine, READY_TEXT } from '../support/machine'
import { isAlive, processTable } from '../support/processes'
import { expect, type Reprise, test } from '../support/reprise'

const MODEL = 'other-mock-model'

const realProgram = (machine: Machine, name: string) => findProgram(name, machine.env, '/')

/** A pane knows nothing of such an agent at first, so this waits on the screen alone. */
async function firstTurn(reprise: Reprise, pane: string, agent: string, word: string) {
  await reprise.untilText(pane, READY_TEXT[agent])
  await reprise.enter(pane, `remember ${word}`)
  await reprise.untilText(pane, `noted ${word}`)
  await expect
    .poll(() => reprise.call('pane.turns', { pane }))
    .toMatchObject([{ prompt: `remember ${word}`, outcome: 'finished' }])
  expect(await reprise.pane(pane)).toMatchObject({ agent, unprotected: null })
  expect(await reprise.readiness(pane)).toMatchObject({ ready: true })
}

async function expectBack(reprise: Reprise, pane: string, words: string[], cwd: string) {
  const conversation = await reprise.recall(pane)
  expect(conversation.match(/(?<=noted )\w+/g)).toEqual(words)
  expect(reprise.machine.model.requestFor('recall turn').model).toBe(MODEL)
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ cwd })
}

for (const agent of ['claude', 'codex']) {
  test(`two of ${agent}, typed by full path in one folder, come back and never swap${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const cwd = machine.folder('project/sub')
    await reprise.start()
    const [one, two] = [await reprise.open(), await reprise.open()]
    for (const [pane, word] of [
      [one, 'walrus'],
      [two, 'heron'],
    ]) {
      await reprise.enter(pane, `cd sub && ${realProgram(machine, agent)} --model ${MODEL}`)
      await firstTurn(reprise, pane, agent, word)
    }
    expect(await reprise.call('adopt.list', {})).toEqual([])
    await reprise.remember(one, 'otter')
    await expect
      .poll(() => reprise.call('pane.turns', { pane: one }))
      .toMatchObject([{ outcome: 'finished' }, { outcome: 'finished' }])
    await reprise.reboot()
    await expectBack(reprise, one, ['walrus', 'otter'], cwd)
    await expectBack(reprise, two, ['heron'], cwd)
  })

  const hooksOff = agent === 'claude' ? '--safe-mode' : '--disable hooks'
  const pkg = agent === 'claude' ? '@anthropic-ai/claude-code' : '@openai/codex'
  const ways: Record<string, (machine: Machine) => string[]> = {
    'inside tmux': ({ root }) => [`tmux -S ${root}/tmux new-session '${agent} --model ${MODEL}'`],
    'with its hooks off': () => [`${agent} ${hooksOff} --model ${MODEL}`],
    'in a nested shell': (machine) => {
      const rc = writeFile(join(machine.home, 'rc'), `PATH='${machine.env.PATH}'\n`)
      return [`bash --rcfile ${rc}`, `${agent} --model ${MODEL}`]
    },
    'through npx': (machine) => {
      const modules = join(realProgram(machine, agent), '../..')
      return [`ln -s ${modules} . && npx --offline ${pkg} --model ${MODEL}`]
    },
  }
  for (const [way, linesFor] of Object.entries(ways)) {
    const tag = agent === 'claude' && way === 'inside tmux' ? '' : ' @long'
    test(`${agent} ${way} comes back with its flags${tag}`, async ({ machine, reprise }) => {
      await reprise.start()
      const pane = await reprise.open()
      for (const line of linesFor(machine)) await reprise.enter(pane, line)
      await firstTurn(reprise, pane, agent, 'walrus')
      await reprise.reboot()
      await expectBack(reprise, pane, ['walrus'], machine.project)
    })
  }
}

test("Codex's daemon outlives the pane that started it, and gives a session back @long", async ({
  machine,
  reprise,
}) => {
  await reprise.start()
  const [one, two] = [await reprise.open(), await reprise.open()]
  for (const pane of [one, two]) {
    await reprise.enter(pane, `${realProgram(machine, 'codex')} --model ${MODEL}`)
    await firstTurn(reprise, pane, 'codex', pane === one ? 'walrus' : 'heron')
  }
  const daemon = (await processTable.list()).find(
    ({ argv }) => argv[0]?.startsWith(machine.home) && argv.includes('--managed-daemon'),
  )
  await reprise.json('pane', 'close', one)
  await reprise.json('host', 'restart')
  expect(await isAlive(daemon.pid)).toBe(true)
  await expectBack(reprise, two, ['heron'], machine.project)
})

test('an agent in tmux outlives a crash of the host, and is not opened twice @long', async ({
  machine,
  reprise,
}) => {
  const host = await reprise.start()
  const pane = await reprise.open()
  const tmux = `tmux -S ${machine.root}/tmux`
  await reprise.enter(pane, `${tmux} new-session claude`)
  await firstTurn(reprise, pane, 'claude', 'walrus')
  process.kill(host, 'SIGKILL')
  await (await reprise.client()).closed
  await reprise.start()
  await reprise.untilRestore(pane, 'blocked', 'in-use')
  await reprise.enter(pane, `${tmux} attach`)
  await reprise.untilRestore(pane, 'live')
  expect(await reprise.recall(pane)).toContain('noted walrus')
})

test('after /new, Codex is followed by an edited prompt, and a recalled one is warned of @long', async ({
  machine,
  reprise,
}) => {
  const { command, question } = DRIVERS.codex.startOver
  const codex = `${realProgram(machine, 'codex')} --model ${MODEL}`
  await reprise.start()
  const pane = await reprise.open()
  const screen = () => reprise.call('pane.read', { pane, lines: 12 })
  const startOverAndSend = async (keys: string) => {
    await reprise.prompt(pane, command)
    await reprise.untilText(pane, question.text)
    await reprise.type(pane, question.keys)
    await expect.poll(screen).not.toContain(question.text)
    // Codex drops keys while it opens the new session.
    const typeUntilShown = async () => {
      const isShown = /› remember/.test(await screen())
      if (!isShown) await reprise.type(pane, keys)
      return isShown
    }
    await expect.poll(typeUntilShown, { intervals: [3000] }).toBe(true)
    await reprise.type(pane, ENTER)
  }
  await reprise.enter(pane, codex)
  await firstTurn(reprise, pane, 'codex', 'walrus')
  await startOverAndSend('remember hern\x1b[Do\x1b[C')
  await expect.poll(() => reprise.call('pane.turns', { pane })).toHaveLength(2)
  const { sessionId } = await reprise.pane(pane)

  await startOverAndSend(UP)
  await reprise.until(pane, { sessionId, unprotected: expect.stringContaining('gone on to') })
  expect(await reprise.readiness(pane)).toMatchObject({ ready: false })

  const other = await reprise.open()
  await reprise.json('pane', 'close', pane)
  await reprise.enter(other, `${codex} resume ${sessionId}`)
  await reprise.until(other, { sessionId, unprotected: null })
  await reprise.reboot()
  await expectBack(reprise, other, ['heron'], machine.project)
})
