import { expect, onTestFinished, test, vi } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { processInfo } from '../../agents/test-support'
import { processTable } from '../../platform/processes'
import { holderInside, holderOutside } from './holders'

const { letta } = AGENTS
const sessionIn = (store) => ({ id: 'local-conv-1', store, title: null })
const factsFor = (store) => ({
  descriptor: letta,
  intent: { invocation: { env: {} } },
  session: sessionIn(store),
})

test("a numbered session is not held by a process that has another store's", async () => {
  onTestFinished(() => vi.restoreAllMocks())
  const running = processInfo(2 ** 30, 'letta --conversation local-conv-1')
  vi.spyOn(processTable, 'list').mockResolvedValue([running])
  vi.spyOn(processTable, 'cwd').mockResolvedValue('/work')
  vi.spyOn(processTable, 'environment').mockResolvedValue({ LETTA_LOCAL_BACKEND_DIR: '/theirs' })
  const stores = { findHolders: async () => [], storeOf: async (agent, at) => agent.storeOf(at) }
  expect(await holderOutside(stores, new Map(), factsFor('/ours'))).toBeNull()
  expect(await holderOutside(stores, new Map(), factsFor('/theirs'))).toBe(`process ${running.pid}`)
})

test("a numbered session is not held by a pane that has another store's", () => {
  const session = sessionIn('/theirs')
  const record = { name: 'other', session, run: { session } }
  const panes = new Map([['p_1', { id: 'p_1', record, agent: { pid: 7 }, reservedSession: null }]])
  expect(holderInside(panes, factsFor('/ours'))).toBeNull()
  expect(holderInside(panes, factsFor('/theirs'))).toContain('p_1')
})
