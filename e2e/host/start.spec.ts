// A host's start and stop when one of its parts fails.
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { makeRuntimeFolder } from '../../src/main/platform/paths'
import { textOf, writeFile } from '../support/files'
import { buildOtherHost, type OtherBuild } from '../support/other-build'
import { processesOf } from '../support/processes'
import { expect, node22, type Reprise, runProgram, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

const HOST = 'src/main/server/host.ts'

/** Leaves a stored agent and no host, as after a power cut. */
async function storeAgent(reprise: Reprise) {
  const standIn = useStandIn(reprise)
  await reprise.start()
  const pane = await reprise.open(['claude'])
  const session = await reprise.remember(pane, 'walrus')
  await reprise.powerOff()
  const comesBack = async () => {
    await reprise.start()
    expect((await reprise.untilRestore(pane, 'confirmed')).sessionId).toBe(session)
    expect(standIn.ledger('duplicate')).toEqual([])
  }
  return { pane, standIn, comesBack }
}

/**
 * Runs a host whose process is never told to exit, as when it is inside the app. So the process
 * ends only once no timer, thread, listener or child of the host's is left.
 */
async function runUntilNothingIsLeft(reprise: Reprise, faults: OtherBuild['faults'] = {}) {
  const program = await buildOtherHost(join(reprise.machine.root, 'faulty'), {
    version: '0.2.0',
    faults: { ...faults, 'src/main/cli/run-command.ts': [/process\.exit\(\)\)\),/, '{})),'] },
  })
  return { ended: runProgram([node22, program, 'host', 'run'], { env: reprise.env }) }
}

const untilExists = (file: string) =>
  `while (!existsSync(${JSON.stringify(file)})) await new Promise((go) => setTimeout(go, 20))`

async function connectEarly(reprise: Reprise) {
  await expect.poll(() => reprise.client().then(Boolean, () => false)).toBe(true)
  return reprise.client()
}

test('a host that cannot listen starts no agent, and leaves the next start as it would have been', async ({
  reprise,
}) => {
  const { standIn, comesBack } = await storeAgent(reprise)
  makeRuntimeFolder(reprise.paths)
  mkdirSync(reprise.paths.socket)
  const { ended } = await runUntilNothingIsLeft(reprise)
  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining('host.sock') })
  expect(standIn.ledger('started')).toHaveLength(1)

  rmSync(reprise.paths.socket, { recursive: true, force: true })
  await comesBack()
  expect((await reprise.state()).report?.cause).toBe('reboot')
})

test('a start that fails after the restore has begun stops its agents and timers, and sends waiting clients away @long', async ({
  machine,
  reprise,
}) => {
  const { standIn, comesBack } = await storeAgent(reprise)
  const now = join(machine.root, 'fail-now')
  const { ended } = await runUntilNothingIsLeft(reprise, {
    [HOST]: [
      /await local\.restore\(.*/,
      `$&\n${untilExists(now)}\nthrow new Error('A late fault')`,
    ],
  })
  await expect.poll(() => standIn.ledger('started')).toHaveLength(2)
  const waiting = (await connectEarly(reprise)).call('state.get', {}).catch(({ code }) => code)
  writeFile(now, '')

  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining('A late fault') })
  expect(await waiting).toBe('disconnected')
  await expect.poll(() => processesOf(machine.home)).toEqual([])
  await comesBack()
})

test('a client that connects during the start is answered once the panes are there and pending @long', async ({
  machine,
  reprise,
}) => {
  const { pane } = await storeAgent(reprise)
  const now = join(machine.root, 'load-now')
  await runUntilNothingIsLeft(reprise, { [HOST]: [/local\.load\(\)/, `${untilExists(now)}\n$&`] })
  const early = (await connectEarly(reprise)).call('state.get', {})
  writeFile(now, '')
  const { panes, report } = await early
  expect(['pending', 'launched', 'confirmed']).toContain(panes[pane].restore.state)
  expect(report).toMatchObject({ cause: 'reboot', panes: [{ id: pane }] })
})

test('a stop goes on past a part that throws @long', async ({ reprise }) => {
  const { pane, comesBack } = await storeAgent(reprise)
  const { ended } = await runUntilNothingIsLeft(reprise, {
    [HOST]: [/remotes\.stop\(\)/, `{ $&; throw new Error('A stuck link') }`],
  })
  await connectEarly(reprise)
  await reprise.untilRestore(pane, 'confirmed')
  expect(await reprise.json('host', 'stop')).toMatchObject({ stopped: true })

  expect(await ended).toMatchObject({ status: 0 })
  expect(textOf(reprise.paths.logFile)).toContain('A stuck link')
  expect(existsSync(reprise.paths.runtime)).toBe(false)
  await comesBack()
})
