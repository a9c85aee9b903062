// What closing a pane ends, what it spares, and in which order.
import { expect, test, type WindowsReprise } from './support/reprise'
import { running, script, startBystander } from './support/scripts'

/** Reprise takes a script in this package for Claude Code. */
const STAND_IN = 'node_modules\\@anthropic-ai\\claude-code\\cli'

async function openShell(reprise: WindowsReprise): Promise<string> {
  const pane = await reprise.open(['cmd.exe'])
  await reprise.untilText(pane, 'project>')
  return pane
}

const spawnOf = ([program, ...args]: string[], options: object): string =>
  `spawn(...${JSON.stringify([program, args, options])})`

test("closing a pane ends its orphan, and nothing of another pane's", async ({ reprise }) => {
  const bystander = await startBystander(reprise)
  await reprise.start()
  const [orphan, neighbour] = [script(reprise, 'orphan'), script(reprise, 'neighbour')]
  await reprise.open(neighbour.argv)
  // The orphan has a hidden console of its own, and its parent ends at once. So only the job
  // object ties it to the pane, and only force ends it.
  const line = ['cmd.exe', '/c', 'start', '/b', ...orphan.argv]
  const starter = script(reprise, 'starter', spawnOf(line, { windowsHide: true, stdio: 'ignore' }))
  const pane = await reprise.open(starter.argv)
  const [pid] = await Promise.all([orphan.started(), neighbour.started()])
  const parentOfOrphan = async () => {
    const all = await reprise.processes()
    return all.find((one) => one.pid === all.find((entry) => entry.pid === pid)?.parent)
  }
  await expect.poll(parentOfOrphan).toBeUndefined()
  expect(await running(reprise, orphan)).toEqual([orphan])

  await reprise.json('pane', 'close', pane)
  await expect
    .poll(() => running(reprise, orphan, neighbour, bystander))
    .toEqual([neighbour, bystander])
})

test('a windowed program and a detached one outlive their pane', async ({ reprise }) => {
  await reprise.start()
  const daemon = script(reprise, 'daemon')
  const starter = script(
    reprise,
    'starter',
    spawnOf(daemon.argv, { detached: true, stdio: 'ignore' }),
  )
  const pane = await openShell(reprise)
  await reprise.enter(pane, `start notepad.exe & ${starter.argv.join(' ')}`)
  await Promise.all([daemon.started(), starter.started()])
  const notepads = async () =>
    (await reprise.processes()).filter(({ argv }) => /notepad/.test(argv[0] ?? ''))
  const before = await notepads()
  expect(before).toHaveLength(1)

  await reprise.json('pane', 'close', pane)
  await reprise.json('host', 'stop')
  expect(await running(reprise, starter, daemon)).toEqual([daemon])
  expect(await notepads()).toEqual(before)
})

test('an agent gets Ctrl+C, and the time to finish', async ({ reprise }) => {
  await reprise.start()
  const agent = script(
    reprise,
    STAND_IN,
    `process.stdin.setRawMode(true).once('data', (keys) => {
      note(keys[0] === 3 ? 'Ctrl+C' : 'other keys')
      setTimeout(() => process.exit(note('finished')), 2000)
    })`,
  )
  const pane = await reprise.open(agent.argv)
  await agent.started()
  await reprise.until(pane, { agent: 'claude' })

  await reprise.json('pane', 'close', pane)
  await expect.poll(() => running(reprise, agent)).toEqual([])
  expect(agent.notes()).toEqual(['Ctrl+C', 'finished'])
})

test('an agent that ignores Ctrl+C has its console closed before any force', async ({
  reprise,
}) => {
  await reprise.start()
  const agent = script(
    reprise,
    STAND_IN,
    `process.on('SIGINT', () => note('Ctrl+C')).stdin.resume()`,
  )
  const pane = await reprise.open(agent.argv)
  const watcher = script(
    reprise,
    'watcher',
    `const kernel = require('C:/reprise/node_modules/koffi').load('kernel32.dll')
    const handle = kernel.func('void *OpenProcess(int, int, int)')(0x101000, 0, ${await agent.started()})
    setImmediate(() => {
      const status = Buffer.alloc(4)
      kernel.func('int WaitForSingleObject(void *, int)')(handle, -1)
      kernel.func('int GetExitCodeProcess(void *, void *)')(handle, status)
      note('exit status ' + status.readUInt32LE())
    })`,
  )
  void reprise.run(watcher.argv)
  await watcher.started()
  await reprise.until(pane, { agent: 'claude' })

  await reprise.json('pane', 'close', pane)
  // Wine ends a closed console's programs with status 0, and sends them no event. Force gives 1.
  await expect.poll(watcher.notes).toEqual(['exit status 0'])
  expect(agent.notes()).toContain('Ctrl+C')
})
