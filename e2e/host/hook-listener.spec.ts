import { randomUUID } from 'node:crypto'
import { readdirSync, statSync } from 'node:fs'
import { MAX_BODY_BYTES } from '../../src/main/machine/store/spool-files'
import { filesHolding, filesUnder } from '../support/files'
import { clearTo, credentialsOf } from '../support/hook-caller'
import { processesOf } from '../support/processes'
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

test('the listener refuses bad requests and changes nothing', async ({ machine, reprise }) => {
  useStandIn(reprise)
  await reprise.start()
  const [pane, other] = [await reprise.open(['claude']), await reprise.open(['claude'])]
  const [session, otherSession] = [
    await reprise.remember(pane, 'a'),
    await reprise.remember(other, 'b'),
  ]
  const stale = await credentialsOf(reprise, pane)
  await reprise.call('pane.sleep', { pane })
  expect(await stale.post(clearTo(randomUUID()))).toBe(401)
  await reprise.call('pane.retry', { pane })
  await reprise.untilRestore(pane, 'confirmed')
  const { url, token, post } = await credentialsOf(reprise, pane)
  const history = await reprise.call('pane.history', { pane })

  const change = clearTo(randomUUID())
  const oversized = change + ' '.repeat(MAX_BODY_BYTES)
  expect(new URL(url).hostname).toBe('127.0.0.1')
  expect(await post(change, { authorization: 'Bearer 0123456789abcdef' })).toBe(401)
  expect(await post(change, { authorization: '' })).toBe(401)
  expect(await post(change, { authorization: `Bearer ${stale.token}` })).toBe(401)
  expect(await post(change, { origin: 'https://example.com' })).toBe(403)
  expect(await post(change, { origin: 'null' })).toBe(403)
  expect(await post(change.slice(0, -1))).toBe(400)
  expect(await post(oversized)).toBe(413)
  expect(await post(oversized, { 'transfer-encoding': 'chunked' })).toBe(413)
  // Well-formed, but not from the pane's agent, or with an id that could read as a flag.
  expect(await post(change, { 'x-reprise-pid': String(process.pid) })).toBe(204)
  expect(await post(clearTo('--dangerously-skip-permissions'))).toBe(204)
  expect((await reprise.pane(pane)).sessionId).toBe(session)
  expect(await reprise.call('pane.history', { pane })).toEqual(history)

  // The same request, sent properly, moves this pane alone, and is on disk when it is answered.
  const next = randomUUID()
  expect(await post(clearTo(next))).toBe(204)
  expect((await processesOf(machine.home)).flatMap(({ argv }) => argv).join(' ')).not.toContain(
    token,
  )
  await reprise.powerOff()
  expect(filesHolding(reprise.paths.home, token)).toEqual([])
  reprise.writeSettings({ restore: 'ask' })
  await reprise.start()
  expect((await reprise.pane(pane)).sessionId).toBe(next)
  expect((await reprise.pane(other)).sessionId).toBe(otherSession)
  expect(await reprise.json('pane', 'history', pane)).toMatchObject([
    { sessionId: session, reason: 'startup' },
    { sessionId: next, reason: 'clear' },
  ])
})

test('a /clear that the host never heard is read from the spool before it plans', async ({
  reprise,
}) => {
  const host = await reprise.start()
  const pane = await reprise.open(['claude'])
  const old = await reprise.remember(pane, 'walrus')
  const pid = (await reprise.pane(pane)).pid as number
  await reprise.type(pane, '/clear')
  await reprise.untilText(pane, /❯\s\/clear/)
  // The agent is held back until the host is frozen, so that it reads the Enter only then.
  process.kill(pid, 'SIGSTOP')
  await reprise.type(pane, '\r')
  await reprise.read(pane)
  process.kill(host, 'SIGSTOP')
  process.kill(pid, 'SIGCONT')
  await expect
    .poll(() =>
      filesHolding(reprise.paths.spool, '"source":"clear"').filter((file) =>
        file.endsWith('.event'),
      ),
    )
    .toHaveLength(1)
  for (const file of filesUnder(reprise.paths.spool)) expect(statSync(file).mode & 0o077).toBe(0)

  await reprise.reboot()
  expect((await reprise.untilStatus(pane, 'idle')).sessionId).not.toBe(old)
  expect(await reprise.recall(pane)).not.toContain('walrus')
  await expect.poll(() => readdirSync(reprise.paths.spool)).toEqual([])
})

test('a hook that arrives both late and through the spool undoes nothing', async ({ reprise }) => {
  const standIn = useStandIn(reprise)
  const host = await reprise.start()
  const pane = await reprise.open(['claude'])
  const pid = (await reprise.untilReady(pane)).pid as number
  process.kill(pid, 'SIGSTOP')
  await reprise.type(pane, '/clear\r/clear\r')
  await reprise.untilText(pane, /clear\s+\/clear/)
  process.kill(host, 'SIGSTOP')
  process.kill(pid, 'SIGCONT')
  await expect.poll(() => standIn.ledger('acknowledged')).toHaveLength(3)
  process.kill(host, 'SIGCONT')

  const ids = standIn.ledger('acknowledged').map(({ detail }) => detail)
  expect(await reprise.remember(pane, 'walrus')).toBe(ids[2])
  expect((await reprise.call('pane.history', { pane })).map(({ sessionId }) => sessionId)).toEqual(
    ids,
  )
})
