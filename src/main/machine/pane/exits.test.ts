import { expect, onTestFinished, test, vi } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { processTable } from '../../platform/processes'
import { vacatePane } from '../launch/end-processes'
import { newPaneRecord } from '../store/records'
import { Exits } from './exits'
import { LivePane } from './live-pane'

function codexPane() {
  const launch = { id: 'l', agent: 'codex', origin: 'shell' }
  const session = { id: 's', hadTurn: true }
  const run = { launch, session, expected: null }
  const record = newPaneRecord({ id: 'p', cwd: '/app', launch, session, run })
  const store = { stagePane() {}, commit: () => true }
  const ignore = () => {}
  const pane = new LivePane(record, store, ignore, ignore)
  pane.agent = { descriptor: AGENTS.codex, endReason: null }
  return pane
}

const exits = new Exits({ stopping: false }, { catchUp: async () => {} })

test('a clean status with no key before it may be that of the next command on the line', async () => {
  const pane = codexPane()
  await exits.agentEnded(pane, 0)
  expect([pane.record.session?.id, pane.outcome.state]).toEqual(['s', 'pending'])
})

test('a clean status just after a key is a quit', async () => {
  const pane = codexPane()
  pane.lastKeyAt = performance.now()
  await exits.agentEnded(pane, 0)
  expect(pane.record.session).toBe(null)
})

test('a process that no signal ends does not hold up a stop for ever', async () => {
  const pane = codexPane()
  pane.agent = null
  // Above any real pid, so nothing is signalled.
  const lookUp = vi.spyOn(processTable, 'get').mockResolvedValue({ pid: 2 ** 30 })
  onTestFinished(() => lookUp.mockRestore())
  pane.child = { pid: 2 ** 30, dismissed: false, exited: new Promise(() => {}) }
  await expect(vacatePane(pane)).rejects.toThrow('could not be ended')
  expect(pane.child.dismissed).toBe(false)
})

test('a process that has gone is not called stuck because its mirror is late', async () => {
  const pane = codexPane()
  pane.agent = null
  const { promise: exited, resolve } = Promise.withResolvers()
  const lookUp = vi.spyOn(processTable, 'get').mockImplementation(async () => {
    setImmediate(resolve)
    return null
  })
  onTestFinished(() => lookUp.mockRestore())
  pane.child = { pid: 2 ** 30, dismissed: false, exited }
  await vacatePane(pane)
  expect(pane.child.dismissed).toBe(true)
})
