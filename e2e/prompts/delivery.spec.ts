// Queued prompts reach real agents whole and once. The conformance suite has this for every agent.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS, DRIVERS, longUnlessClaude } from '../support/agent-driver'
import { ENTER } from '../support/keys'
import { openAgent } from '../support/open-agent'
import { AWKWARD_TEXTS, longText, QueueCases } from '../support/queue-cases'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { type Reprise, runProgram } from '../support/reprise'

const prompt = 'remember walrus'

for (const agent of CORE_AGENTS) {
  test(`${agent}: prompts wait for a turn, a draft and a question${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const pane = await openAgent(reprise, agent, prompt)
    const cases = new QueueCases(reprise, machine, agent, pane)
    await cases.firstPrompt(prompt)
    await cases.whileItWorks(AWKWARD_TEXTS)
    await cases.behindDraft()
    await cases.behindQuestion()
  })

  test(`${agent}: over SSH a queue outlasts a reboot, and pauses after a failure${longUnlessClaude(agent)}`, async ({
    reprise,
    remote,
  }) => {
    const box = new RemoteDriver(reprise, remote)
    await reprise.start()
    await box.add()
    if (agent === 'hermes') await reprise.json('hooks', 'install', agent, '--host', 'box')
    const pane = await reprise.open(undefined, {
      host: 'box',
      cwd: remote.machine.project,
      agent,
      prompt,
    })
    const cases = new QueueCases(reprise, remote.machine, agent, pane)
    await cases.firstPrompt(prompt)
    await cases.throughReboot(async () => {
      await remote.powerOff()
      await reprise.until(pane, { offline: true })
      await remote.powerOn()
      await reprise.until(pane, { offline: false })
    })
    await cases.afterFailure()
  })
}

for (const argv of [['claude'], ['codex'], ['hermes', '--tui'], ['hermes', '--cli']]) {
  test(`${argv.join(' ')}: a prompt that is taller than its pane @long`, async ({
    machine,
    reprise,
  }) => {
    await reprise.start()
    await reprise.json('hooks', 'install', argv[0])
    const pane = await reprise.open(argv, { size: { cols: 44, rows: 14 } })
    await new QueueCases(reprise, machine, argv[0], pane).send(longText(780))
  })
}

/** The keys that trust a folder, one at a time, with what each waits for. */
const TRUSTING: Record<string, [shown: RegExp, keys: string][]> = {
  claude: [
    [/❯ No, exit/, '\x1b[B'],
    [/❯ Yes, I trust/, ENTER],
  ],
  codex: [[/› 1\. .*(trust|continue)/i, ENTER]],
}

/** A dialog ignores keys for its first moments. */
async function pressUntilGone(reprise: Reprise, pane: string, shown: RegExp, keys: string) {
  await reprise.untilText(pane, shown)
  const press = async () => {
    const isShown = shown.test(await reprise.call('pane.read', { pane, lines: 36 }))
    if (isShown) await reprise.type(pane, keys)
    return isShown
  }
  await expect.poll(press, { intervals: [3000] }).toBe(false)
}

for (const [agent, steps] of Object.entries(TRUSTING)) {
  test(`${agent}: a first prompt waits behind the question about trust @long`, async ({
    machine,
    reprise,
  }) => {
    const cwd = join(machine.root, 'untrusted')
    mkdirSync(cwd)
    await runProgram(['git', 'init'], { cwd, env: machine.env })
    await reprise.start()
    const pane = await reprise.open(undefined, { agent, cwd, prompt })
    await reprise.untilText(pane, steps[0][0])
    await reprise.until(pane, { queue: { hold: { needsUser: true } } })
    expect(machine.model.requestFor(prompt)).toBeUndefined()
    for (const [shown, keys] of steps) await pressUntilGone(reprise, pane, shown, keys)
    await new QueueCases(reprise, machine, agent, pane).firstPrompt(prompt)
  })
}

test('hermes --cli: prompts wait behind the model picker, which leaves the input empty @long', async ({
  machine,
  reprise,
}) => {
  DRIVERS.hermes.shell.setUp?.(machine)
  await reprise.start()
  await reprise.json('hooks', 'install', 'hermes')
  const pane = await reprise.open(['hermes', '--cli'], { prompt })
  const cases = new QueueCases(reprise, machine, 'hermes', pane)
  await cases.firstPrompt(prompt)
  await cases.whileItWorks(AWKWARD_TEXTS)
  await cases.behindDraft()

  await reprise.enter(pane, '/model')
  await reprise.untilText(pane, 'Model Picker')
  await reprise.call('pane.prompt', { pane, promptId: 'held', text: 'remember vole' })
  await reprise.until(pane, { queue: { hold: { reason: 'dialog' } } })
  await reprise.type(pane, '\x1b')
  await reprise.untilText(pane, 'noted vole')
  await cases.toSleepingPane()
})

test('with no hooks, a first prompt goes as an argument @long', async ({ machine, reprise }) => {
  await reprise.start()
  const text = '--help me, and\nremember walrus'
  const pane = await reprise.open(['claude', '--bare'], { prompt: text })
  await reprise.untilText(pane, 'noted walrus')
  expect(machine.model.requestFor('walrus')?.prompt).toContain(text)
})
