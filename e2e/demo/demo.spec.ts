import { existsSync, lstatSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS, DRIVERS } from '../support/agent-driver'
import { textOf } from '../support/files'
import { isAlive } from '../support/processes'
import { expect } from '../support/reprise'
import { demoCommand, type RunningDemo, test } from './running-demo'

const FIRST_TURNS = {
  hermes: { label: 'Hermes', prompt: 'Give me a tour of this project', answer: 'A small shop' },
  claude: {
    label: 'Claude Code',
    prompt: 'Why does the discount test fail?',
    answer: '`discounted()` subtracts',
  },
  codex: { label: 'Codex', prompt: 'Review the last commit', answer: 'Two things in' },
}
const READY = 'Keys in this terminal'
const BACK = 'Reprise is back. Cause: reboot.'

/** Every file and folder, with the time of its last change. */
function snapshot(folder: string) {
  const names = ['.', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })]
  return Object.fromEntries(names.map((name) => [name, lstatSync(join(folder, name)).ctimeMs]))
}

/** The lines printed for one agent's request. */
function received(part: string, label: string): string[] {
  const [, lines] = new RegExp(`  from ${label}\n((?:    .*\n)+)`).exec(part) ?? ['', '']
  return lines
    .trim()
    .split('\n')
    .map((line) => line.trim().replace(/ +/, ' '))
}

async function prompt(demo: RunningDemo, agent: string, text: string): Promise<string> {
  const { id } = await demo.pane(agent)
  const { readyText, busyText } = DRIVERS[agent]
  // Not `pane wait`, which fails after a turn that has failed.
  await expect.poll(async () => (await demo.pane(agent)).status).toBe('idle')
  await demo.reprise('pane', 'wait', id, '--text', readyText)
  if (busyText) {
    await expect
      .poll(() => demo.reprise('pane', 'read', id, '--lines', '2'))
      .not.toContain(busyText)
  }
  await demo.reprise('pane', 'send', id, text, '--enter')
  return id
}

test("with no display, the demo shows each agent's turn reaching the model after a power cut, and leaves the user's things alone", async ({
  machine,
  reprise,
  startDemo,
}) => {
  const usersHost = await reprise.start()
  const usersPane = await reprise.open()
  await reprise.enter(usersPane, 'echo mine-$((6*7))')
  await reprise.untilText(usersPane, 'mine-42')
  const usersHome = snapshot(machine.home)

  const demo = startDemo([])
  expect(await demo.ended, demo.output).toBe(0)

  const [before, after] = demo.output.split('Power cut:')
  expect(after).toContain(BACK)
  for (const { label, prompt, answer } of Object.values(FIRST_TURNS)) {
    expect(received(before, label)).toEqual([`user: ${prompt}`])
    expect(received(after, label)).toEqual([
      `user: ${prompt}`,
      expect.stringContaining(`assistant: ${answer}`),
      'user: What do you remember?',
    ])
  }
  await demo.expectNothingLeft()
  expect(snapshot(machine.home)).toEqual(usersHome)
  expect(machine.model.requests).toEqual([])
  expect(await reprise.json('host', 'status')).toMatchObject({ pid: usersHost })
  expect(await reprise.json('pane', 'list')).toMatchObject([
    { id: usersPane, restore: { state: 'live' } },
  ])
})

for (const [signal, status] of [
  ['SIGINT', 130],
  ['SIGKILL', null],
] as const) {
  test(`${signal} while the demo's agents start leaves nothing behind @long`, async ({
    startDemo,
  }) => {
    const demo = startDemo([])
    await demo.untilPrinted('Starting Reprise')
    const commands = async () => (await demo.processes()).map(({ argv }) => argv.join(' ')).join()
    await expect.poll(commands).toContain('--tui')
    const { runtimeDir } = await demo.reprise('host', 'status')

    demo.process.kill(signal)
    expect(await demo.ended).toBe(status)
    await demo.expectNothingLeft()
    expect(existsSync(runtimeDir)).toBe(false)
  })
}

test('the demo names a wrong argument, and says when there is no demo to cut', async ({
  reprise,
}) => {
  for (const [word, message] of [
    ['--windowless', "Unknown option '--windowless'"],
    ['cutt', "Unknown command 'cutt'"],
    ['cut', 'No demo is running.'],
  ]) {
    expect(await demoCommand(reprise, word)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    })
  }
})

test('in the window, a key and both commands cut the power, also in mid-turn, and all comes back @long', async ({
  display,
  machine,
  reprise,
  startDemo,
}) => {
  test.slow()
  const usersHome = snapshot(machine.home)
  const demo = startDemo([], {
    DISPLAY: display,
    XAUTHORITY: process.env.XAUTHORITY,
    // The tests may run as root, or where a plain user is refused user namespaces.
    REPRISE_NO_SANDBOX: '1',
  })
  await demo.untilPrinted(READY)
  const sessions = async () =>
    Promise.all(CORE_AGENTS.map(async (agent) => (await demo.pane(agent)).sessionId))
  const firstSessions = await sessions()

  const cuts = [
    () => demo.process.stdin.write('p'),
    async () => demo.reprise('pane', 'send', (await demo.pane(null)).id, 'power-cut', '--enter'),
    async () => {
      const claude = await prompt(demo, 'claude', 'take your time')
      await demo.reprise('pane', 'wait', claude, '--status', 'working')
      expect(await demoCommand(reprise, 'cut')).toMatchObject({ status: 0 })
      expect((await demo.pane('claude')).restore.cutOff).toBe(true)
    },
  ]
  for (const cut of cuts) {
    const running = await demo.processes()
    await cut()
    await demo.untilPrinted(BACK)
    for (const { pid } of running) expect(await isAlive(pid)).toBe(false)
    expect(await demo.reprise('host', 'status')).toMatchObject({ mode: 'app' })
    expect(await sessions()).toEqual(firstSessions)
    expect((await demo.pane(null)).runAgain).toBeNull()
  }
  for (const agent of CORE_AGENTS) {
    const pane = await prompt(demo, agent, 'Where were we?')
    await demo.untilShown(pane, `The first was "${FIRST_TURNS[agent].prompt}"`)
  }

  await demo.reprise('host', 'stop')
  await demo.untilPrinted('Reprise has quit')
  demo.process.stdin.write('\r')
  await demo.untilPrinted('Cause: planned')

  demo.process.stdin.write('p')
  await demo.untilPrinted('Starting Reprise again')
  demo.process.stdin.write('q')
  expect(await demo.ended).toBe(0)
  await demo.expectNothingLeft()
  expect(snapshot(machine.home)).toEqual(usersHome)
})

test("the demo's scripted prompts make each agent ask, edit and fail @long", async ({
  startDemo,
}) => {
  test.slow()
  const demo = startDemo(['--headless', '--stay'])
  await demo.untilPrinted(READY)
  const file = join(demo.root, 'home/shop/src/discount.js')
  const withBug = textOf(file)

  for (const agent of CORE_AGENTS) {
    const { id } = await demo.pane(agent)
    const approve = async (question: string) => {
      await demo.reprise('pane', 'wait', id, '--status', 'waiting')
      await demo.untilShown(id, question)
      await demo.reprise('pane', 'send', id, '\r')
    }
    writeFileSync(file, withBug)
    await prompt(demo, agent, 'Fix the bug.')
    if (agent === 'claude') await approve('Do you want to make this edit')
    await demo.untilShown(id, 'The tool returned')
    expect(textOf(file)).toContain('percent / 100')

    await prompt(demo, agent, 'run the tests')
    await approve(DRIVERS[agent].shell.approval?.text as string)
    await demo.untilShown(id, 'The tests ran: 2 passed, 0 failed.')

    await prompt(demo, agent, 'fail this turn')
    await demo.untilShown(id, 'The mock model failed')
    await prompt(demo, agent, 'hello')
    await demo.untilShown(id, 'I am a mock model')
  }
})
