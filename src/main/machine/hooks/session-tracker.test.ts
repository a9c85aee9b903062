import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { hashToken } from '../launch/tokens'
import { LivePane } from '../pane/live-pane'
import { newPaneRecord } from '../store/records'
import { SessionTracker } from './session-tracker'

const OLDER = '11111111-1111-4111-8111-111111111111'
const NEWER = '22222222-2222-4222-8222-222222222222'
const start = (id) => ({ hook_event_name: 'SessionStart', session_id: id })

test('on a full disk, a spooled event is applied once and never undoes a newer one', async () => {
  const spool = mkdtempSync(join(tmpdir(), 'reprise-spool-'))
  onTestFinished(() => rmSync(spool, { recursive: true }))
  let hasRoom = false
  const ignore = () => {}
  const store = { stagePane: ignore, stageSessionChange: ignore, commit: () => hasRoom }
  const launch = { id: 'l', agent: 'claude', cwd: '/app' }
  const run = { launch, tokenHash: hashToken('token'), expected: null, session: null }
  const record = newPaneRecord({ id: 'p', cwd: '/app', launch, run })
  const pane = new LivePane(record, store, ignore, ignore)
  pane.agent = {}
  const tracker = new SessionTracker({ store, paths: { spool }, panes: new Map([['p', pane]]) })

  writeFileSync(join(spool, 'p.1.event'), `token - 1\n${JSON.stringify(start(OLDER))}`)
  await tracker.route(run.tokenHash)({ pid: null, eventId: '2', body: start(NEWER) })
  await tracker.drainSpool()
  expect([pane.record.session.id, readdirSync(spool)]).toEqual([NEWER, ['p.1.event']])
  hasRoom = true
  await tracker.drainSpool()
  expect([pane.record.session.id, readdirSync(spool)]).toEqual([NEWER, []])
})
