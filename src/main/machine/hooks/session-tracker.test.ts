import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { hashToken } from '../launch/tokens'
import { LivePane } from '../pane/live-pane'
import { LIVE } from '../pane/state/state'
import { newPaneRecord } from '../store/records'
import { SessionTracker } from './session-tracker'

const OLDER = '11111111-1111-4111-8111-111111111111'
const NEWER = '22222222-2222-4222-8222-222222222222'
const started = (id) => ({ hook_event_name: 'SessionStart', session_id: id })

test('on a full disk, a spooled event is applied once and never undoes a newer one', async () => {
  const spool = mkdtempSync(join(tmpdir(), 'reprise-spool-'))
  onTestFinished(() => rmSync(spool, { recursive: true }))
  let hasRoom = false
  const ignore = () => {}
  const store = { stagePane: ignore, stageSessionChange: ignore, commit: () => hasRoom }
  const launch = { id: 'l', agent: 'claude', cwd: '/app', kind: 'conversation' }
  const run = { launch, descriptor: AGENTS.claude, tokenHash: hashToken('token'), requested: null }
  const terminal = {
    cover: ignore,
    spawn: () => ({ pid: process.pid, exited: new Promise(ignore) }),
  }
  const world = { store, createTerminal: () => terminal, show: ignore }
  const pane = new LivePane(newPaneRecord({ id: 'p', cwd: '/app' }), LIVE, world)
  const start = { role: 'agent', run: { ...run, invocation: { args: [] } } }
  await pane.run({ kind: 'first-start', start })
  const tracker = new SessionTracker({
    store,
    stores: { isAside: async () => false },
    spoolFolder: spool,
    panes: new Map([['p', pane]]),
  })

  writeFileSync(join(spool, 'p.1.event'), `token - 1\n${JSON.stringify(started(OLDER))}`)
  await tracker.route(run.tokenHash)({ pid: null, eventId: '2', body: started(NEWER) })
  await tracker.drainSpool()
  expect([pane.record.session.id, readdirSync(spool)]).toEqual([NEWER, ['p.1.event']])
  // A forwarder spools what was refused, and may do so after a later event has arrived.
  const send = tracker.route(run.tokenHash)
  expect(await send({ pid: null, eventId: '3', body: started(OLDER) })).toMatchObject({
    status: 503,
  })
  await send({ pid: null, eventId: '4', body: started(NEWER) })
  writeFileSync(join(spool, 'p.3.event'), `token - 3\n${JSON.stringify(started(OLDER))}`)
  hasRoom = true
  await tracker.drainSpool()
  expect([pane.record.session.id, readdirSync(spool)]).toEqual([NEWER, []])
})
