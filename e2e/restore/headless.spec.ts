// The main job through the `reprise` command alone, with the real agents.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { READY_TEXT } from '../support/machine'
import { processTable } from '../support/processes'
import { checkout, expect, node22, type Reprise, test } from '../support/reprise'

const AGENTS = [
  {
    agent: 'hermes',
    word: 'walrus',
    newWord: 'puffin',
    startOver: '/new',
    question: { text: 'Start a new session?', answer: 'y' },
  },
  { agent: 'claude', word: 'marmot', newWord: 'gecko', startOver: '/clear', question: null },
  {
    agent: 'codex',
    word: 'ocelot',
    newWord: 'tapir',
    startOver: '/new',
    question: { text: 'Use current Git worktree', answer: '\r' },
  },
] as const
const ALL_WORDS = AGENTS.flatMap(({ word, newWord }) => [word, newWord])

async function prompt(reprise: Reprise, name: string, text: string, answer: string) {
  await reprise.json('pane', 'wait', name, '--status', 'idle')
  await reprise.json('pane', 'send', name, text, '--enter')
  await reprise.json('pane', 'wait', name, '--text', answer)
  return reprise.json('pane', 'wait', name, '--status', 'idle')
}

test('three agents and a shell come back after each reboot, from a bundle on plain Node 22 @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  const bundle = join(machine.root, 'bundle')
  cpSync(join(checkout, 'out/host'), bundle, { recursive: true })
  reprise.command = [node22, join(bundle, 'reprise.cjs')]
  const wordsIn = (turn: string) =>
    ALL_WORDS.filter((word) => machine.model.conversationFor(turn).includes(`remember ${word}`))
  const sessions: Record<string, string> = {}
  const elsewhere = machine.folder('some where')

  await reprise.json('hooks', 'install', 'hermes')
  await reprise.json('host', 'start')
  await reprise.json('pane', 'new', '--name', 'shell')
  await reprise.json('pane', 'send', 'shell', `cd '${elsewhere}' && echo kept-$((6*7))`, '--enter')
  await reprise.json('pane', 'wait', 'shell', '--text', 'kept-42')
  for (const { agent } of AGENTS)
    await reprise.json('pane', 'new', '--name', agent, '--agent', agent)
  for (const { agent, word } of AGENTS) {
    await reprise.json('pane', 'wait', agent, '--text', READY_TEXT[agent])
    sessions[agent] = (await prompt(reprise, agent, `remember ${word}`, `noted ${word}`)).sessionId
  }
  await expect.poll(async () => (await reprise.cli('check')).status).toBe(0)

  for (const round of ['first', 'second']) {
    await reprise.reboot()
    for (const { agent, word } of AGENTS) {
      const pane = await reprise.json('pane', 'wait', agent, '--restore', 'confirmed')
      expect(pane).toMatchObject({ agent, sessionId: sessions[agent], cwd: machine.project })
      const turn = `${round}-${agent}`
      const after = await prompt(reprise, agent, `recall ${turn}`, `recalled ${turn}`)
      expect(after.sessionId).toBe(sessions[agent])
      expect(wordsIn(`recall ${turn}`)).toEqual([word])
      if (round === 'second')
        expect(machine.model.conversationFor(turn)).toContain(`recall first-${agent}`)
    }
    const hermes = await processTable.get((await reprise.pane('hermes')).pid as number)
    expect(hermes?.argv.slice(-5)).toEqual(['-p', 'default', '--tui', '--resume', sessions.hermes])
    expect(await reprise.json('pane', 'read', 'shell')).toContain('kept-42')
    await reprise.json('pane', 'send', 'shell', `echo "${round}:$PWD"`, '--enter')
    await reprise.json('pane', 'wait', 'shell', '--text', `${round}:${elsewhere}`)
    expect((await reprise.json('report')).cause).toBe('reboot')
  }

  for (const { agent, newWord, startOver, question } of AGENTS) {
    await reprise.json('pane', 'send', agent, startOver, '--enter')
    if (question) {
      await reprise.json('pane', 'wait', agent, '--text', question.text)
      await reprise.json('pane', 'send', agent, question.answer)
    }
    await expect.poll(async () => (await reprise.pane(agent)).sessionId).not.toBe(sessions[agent])
    await reprise.untilReady(agent)
    sessions[agent] = (
      await prompt(reprise, agent, `remember ${newWord}`, `noted ${newWord}`)
    ).sessionId
  }
  await expect.poll(async () => (await reprise.cli('check')).status).toBe(0)
  await reprise.reboot()
  for (const { agent, newWord } of AGENTS) {
    await reprise.json('pane', 'wait', agent, '--restore', 'confirmed')
    const after = await prompt(reprise, agent, `recall last-${agent}`, `recalled last-${agent}`)
    expect(after.sessionId).toBe(sessions[agent])
    expect(wordsIn(`recall last-${agent}`)).toEqual([newWord])
  }
})
