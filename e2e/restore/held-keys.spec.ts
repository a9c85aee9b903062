// A viewer's keys to a pane whose agent is asleep, dead, blocked or still starting.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { CoreAgent } from '../support/agent-driver'
import { CTRL_C, ENTER, ESC, UP } from '../support/keys'
import { isAlive } from '../support/processes'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import type { Reprise } from '../support/reprise'
import { useStandIn } from '../support/stand-in'
import { view } from '../support/viewer'

const [CTRL_D, CTRL_R, CTRL_Z, BACKSPACE] = ['\x04', '\x12', '\x1a', '\x7f']

/** A line and the start of another, typed at once to a sleeping agent, become two turns. */
async function expectTypingToWake(reprise: Reprise, pane: string, model = reprise.machine.model) {
  await reprise.remember(pane, 'walrus')
  await reprise.call('pane.sleep', { pane })
  const viewer = await view(reprise, pane)
  await expect.poll(viewer.text).toContain('Type to wake')
  viewer.type(...'recall onx', BACKSPACE, UP, 'e', ENTER, ...'recall ')
  await reprise.untilText(pane, 'recalled one')
  await reprise.until(pane, { keys: null, queue: null, status: 'idle' })
  viewer.type('t', 'w')
  await expect.poll(viewer.text).toContain('recall tw')
  await reprise.enter(pane, 'o')
  await reprise.untilText(pane, 'recalled two')
  expect(model.conversationFor('recall two')).toMatch(/walrus.*recall one/s)
  expect(await reprise.read(pane)).not.toContain('not found')
  // A turn is listed once it has ended, which is after its answer is on screen.
  await expect
    .poll(async () => (await reprise.call('pane.turns', { pane })).map(({ prompt }) => prompt))
    .toEqual(['remember walrus', 'recall one', 'recall two'])
}

for (const agent of ['claude', 'codex', 'hermes'] as CoreAgent[]) {
  test(`typing wakes ${agent}, which gets the line as a prompt and the rest as a draft${agent === 'claude' ? '' : ' @long'}`, async ({
    reprise,
  }) => {
    await reprise.start()
    if (agent === 'hermes') await reprise.json('hooks', 'install', 'hermes')
    await expectTypingToWake(
      reprise,
      await reprise.open(agent === 'hermes' ? [agent, '--tui'] : [agent]),
    )
  })
}

test('typing wakes an agent over SSH @long', async ({ reprise, remote }) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  await expectTypingToWake(reprise, await box.open(['claude']), remote.machine.model)
})

test("held text passes Claude Code's question about trust, which the user answers @long", async ({
  machine,
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open(['claude'])
  await reprise.remember(pane, 'walrus')
  await reprise.call('pane.sleep', { pane })
  const file = join(machine.home, '.claude.json')
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), projects: {} }))
  const viewer = await view(reprise, pane)
  viewer.type(...'recall one', ENTER, ...'2 more')
  await reprise.until(pane, { keys: { route: 'passed', text: '2 more' } })
  // Arrows do nothing until the user has paused for long enough.
  await expect
    .poll(
      () => {
        const isOnYes = /❯.*Yes/.test(viewer.text())
        const wasOnNo = /❯.*No/.test(viewer.text())
        if (!isOnYes) viewer.type(UP)
        return isOnYes && !wasOnNo
      },
      { intervals: [1000] },
    )
    .toBe(true)
  viewer.type(ENTER)
  await reprise.untilText(pane, 'recalled one')
  await reprise.untilText(pane, /❯\s2 more/)
})

test('the shell behind a dead or blocked agent is hidden, and takes keys only once it is opened', async ({
  machine,
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  const folder = machine.folder('work')
  const leak = join(machine.home, 'leak')
  await reprise.start()
  const pane = await reprise.open(undefined, { cwd: folder })
  await reprise.enter(pane, String.raw`PS1='top''line\nmy''shell> '; claude`)
  await reprise.remember(pane, 'walrus')
  const viewer = await view(reprise, pane)
  const { sessionId } = await reprise.pane(pane)
  const owner = readFileSync(join(machine.home, 'stand-in', `${sessionId}.owner`), 'utf8')
  process.kill(Number.parseInt(owner, 10), 'SIGKILL')
  await reprise.untilText(pane, 'myshell>')
  await expect.poll(viewer.text).toContain('Type to wake Claude Code.')
  expect(viewer.text()).toContain('noted walrus')
  expect(viewer.text()).not.toMatch(/topline|myshell/)
  expect(viewer.terminal.modes.showCursor).toBe(false)

  renameSync(folder, `${folder}-moved`)
  viewer.type(CTRL_C, CTRL_D, ESC, UP, '\x1b[I', '\x1b[<0;1;1M')
  expect(await reprise.pane(pane)).toMatchObject({ keys: { route: 'wakes', text: '' } })
  viewer.type(`touch ${leak}${ENTER}and`)
  await reprise.until(pane, { keys: { route: 'refused', text: `touch ${leak}\nand` } })
  await expect.poll(viewer.text).toContain('takes no keys')
  await reprise.call('pane.dropHeldText', { pane })

  viewer.type(CTRL_Z, `mv ${folder}-moved ${folder}; echo moved$?${ENTER}`)
  await expect.poll(viewer.text).toMatch(/myshell>.*moved0/s)
  viewer.type(`exit${ENTER}`)
  await reprise.until(pane, { keys: { route: 'refused' } })
  viewer.type(CTRL_R, `hello${ENTER}`)
  await expect.poll(() => standIn.ledger('input').at(-1)?.detail).toBe('hello')
  expect(existsSync(leak)).toBe(false)
})

test("sleep is refused while it would end another job of the agent's shell", async ({
  reprise,
}) => {
  useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open()
  await reprise.enter(pane, 'sleep 777 & echo "job $!."; claude')
  await reprise.remember(pane, 'walrus')
  const job = Number(/job (\d+)\./.exec(await reprise.read(pane))?.[1])
  await expect(reprise.call('pane.sleep', { pane })).rejects.toThrow(
    "sleep is running in that agent's shell, and would end with it.",
  )
  expect([await isAlive(job), (await reprise.pane(pane)).status]).toEqual([true, 'idle'])
  process.kill(job)
  await expect.poll(() => isAlive(job)).toBe(false)
  expect(await reprise.call('pane.sleep', { pane })).toMatchObject({ status: 'asleep' })
})

test('attach shows held keys, and has its own way to the shell', async ({ reprise }) => {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  await reprise.remember(pane, 'walrus')
  await reprise.call('pane.sleep', { pane })
  const attach = ['env', `REPRISE_HOME=${reprise.paths.home}`, ...reprise.command, 'attach', pane]
  const outer = await reprise.open(attach)
  await reprise.untilText(outer, 'Type to wake Claude Code.')
  await reprise.type(outer, CTRL_Z)
  await reprise.until(pane, { keys: { route: 'shell' } })
  await reprise.type(outer, `echo sum$((6 * 7))${ENTER}`)
  await reprise.untilText(outer, 'sum42')
  await reprise.type(outer, `exit${ENTER}`)
  await reprise.until(pane, { keys: { route: 'wakes' } })

  standIn.set('gate')
  await reprise.type(outer, 'hello')
  await reprise.untilText(outer, 'Held for the agent: hello')
  standIn.set('open')
  // The stand-in announces itself before it draws its prompt, so either may be on screen first.
  await reprise.untilText(outer, /^(❯ )?hello/m)
  await expect.poll(() => reprise.read(outer)).not.toContain('Held for')
  await reprise.type(outer, ENTER)
  await expect.poll(() => standIn.ledger('input').at(-1)?.detail).toBe('hello')
})
