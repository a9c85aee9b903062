// Windows has no signal to drain a Hermes gateway with, so Reprise writes the gateway's marker.
import { existsSync } from 'node:fs'
import { driver as hermes } from '../drivers/hermes'
import { expect, PROJECT, test, type WindowsReprise } from './support/reprise'
import { running, startBystander } from './support/scripts'
import { HOME, PYTHON } from './support/wine'

const STORE = `${HOME}\\.hermes`

async function startGateway(reprise: WindowsReprise): Promise<string> {
  const { home, model } = reprise.machine
  hermes.setUp({ home, modelUrl: model.url })
  reprise.env.HERMES_HOME = STORE
  await reprise.start()
  const pane = await reprise.open([PYTHON, '-m', 'hermes_cli.main', 'gateway', 'run'])
  await expect.poll(() => reprise.wine.read(`${STORE}\\gateway.pid`)).toContain('pid')
  await reprise.until(pane, { agent: 'hermes' })
  return pane
}

async function gatewaysOf(reprise: WindowsReprise) {
  return (await reprise.processes()).filter(({ argv }) => argv.includes('gateway'))
}

test('a real gateway drains and leaves by itself', async ({ reprise, wine }) => {
  const bystander = await startBystander(reprise)
  await startGateway(reprise)
  const state = () => wine.read(`${STORE}\\gateway_state.json`)
  await expect.poll(state).toMatch(/"gateway_state": ?"running"/)

  await reprise.json('host', 'stop')
  expect(await gatewaysOf(reprise)).toEqual([])
  // A gateway that is ended outright writes neither.
  expect(state()).toMatch(/"gateway_state": ?"stopped"/)
  expect(existsSync(wine.path(`${STORE}\\.clean_shutdown`))).toBe(true)
  expect(await running(reprise, bystander)).toEqual([bystander])
})

test('a gateway that ignores its marker is forced after 35 seconds', async ({ reprise, wine }) => {
  // Python looks in the working folder first, and finds this stand-in.
  wine.write(`${PROJECT}\\hermes_cli\\__init__.py`, '')
  wine.write(
    `${PROJECT}\\hermes_cli\\main.py`,
    [
      'import json, os, pathlib, time',
      'pathlib.Path(os.environ["HERMES_HOME"], "gateway.pid").write_text(json.dumps({"pid": os.getpid()}))',
      'time.sleep(3600)',
    ].join('\n'),
  )
  const pane = await startGateway(reprise)
  const [gateway] = await gatewaysOf(reprise)

  const askedAt = performance.now()
  await reprise.json('pane', 'close', pane)
  await expect.poll(() => gatewaysOf(reprise), { intervals: [3000] }).toEqual([])
  expect(performance.now() - askedAt).toBeGreaterThan(35_000)
  const marker = JSON.parse(wine.read(`${STORE}\\.gateway-planned-stop.json`))
  expect(marker.target_pid).toBe(gateway?.pid)
})
