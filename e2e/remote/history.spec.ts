// History and `ask` on another machine, through a real sshd.

import { growTranscript } from '../drivers/claude'
import { DRIVERS } from '../support/agent-driver'
import { filesHolding, writeFile } from '../support/files'
import { haveSession, reportedId, transcriptOf } from '../support/past-sessions'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'

test('90 MB transcripts here and on a remote are listed, searched and resumed, and a lost link leaves a stale list @long', async ({
  machine,
  reprise,
  remote,
}) => {
  const here = await haveSession(machine, 'claude', 'remember marmot')
  const there = reportedId(
    await remote.run(`cd project && ${DRIVERS.claude.oneTurn.join(' ')} 'remember walrus'`),
  )
  growTranscript(transcriptOf(machine.home, here), 90e6, 'a needle here')
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  growTranscript(transcriptOf(remote.machine.home, there), 90e6, 'a needle there')

  const search = await reprise.cli('sessions', 'search', 'needle', '--json')
  expect(search.stderr).toContain('box: Indexing: 0 of 1')
  expect(
    JSON.parse(search.stdout)
      .map(({ id, host }) => `${host} ${id}`)
      .sort(),
  ).toEqual([`box ${there}`, `local ${here}`])
  expect(await reprise.cli('ask', '--resume', there, 'hello')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Add --host box.'),
  })
  expect(await reprise.json('ask', '--host', 'box', '--continue', 'recall one')).toEqual({
    sessionId: there,
    cwd: remote.machine.project,
    text: 'recalled one',
  })
  await reprise.json('sessions', 'rename', there, 'Far away')
  await reprise.json('sessions', 'delete', 'Far away')
  expect(await reprise.json('sessions', 'list', '--host', 'box')).toEqual([])
  await reprise.json('sessions', 'undelete', there, '--host', 'box')

  const [local, far] = [
    await reprise.json('sessions', 'resume', here),
    await reprise.json('sessions', 'resume', there),
  ]
  expect(far).toMatchObject({ host: 'box', cwd: remote.machine.project })
  expect(await reprise.recall(local.id)).toContain('remember marmot')
  expect(await box.recall(far.id)).toMatch(/remember walrus.*recalled one/s)

  const stranger = transcriptOf(remote.machine.home, there).replace(there, 'stranger')
  writeFile(stranger, '{}\n')
  const listed = await reprise.cli('sessions', 'list', '--json')
  expect(JSON.parse(listed.stdout)).toMatchObject([{ stale: false }, { stale: false }])
  expect(listed.stderr).toMatch(/box: 1 file is .*stranger/s)
  expect(await reprise.json('sessions', 'list', '--unknown')).toEqual([
    { agent: 'claude', host: 'box', path: stranger },
  ])
  await remote.link.cut()
  await reprise.json('host', 'restart')
  const stale = await reprise.cli('sessions', 'list', '--host', 'box', '--json')
  expect(JSON.parse(stale.stdout)).toMatchObject([
    { id: there, host: 'box', title: 'Far away', stale: true },
  ])
  expect(stale.stderr).toMatch(/box is out of reach.*Its list is from/s)
  expect(await reprise.cli('sessions', 'rename', there, 'No')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('out of reach'),
  })
})

test('a host whose History was never opened lists what it had, once it is out of reach @long', async ({
  reprise,
  remote,
}) => {
  const earlier = reportedId(
    await remote.run(`cd project && ${DRIVERS.claude.oneTurn.join(' ')} 'remember walrus'`),
  )
  const box = new RemoteDriver(reprise, remote)
  const untilKept = (text: string) =>
    expect.poll(() => filesHolding(reprise.paths.lastLists, text)).not.toEqual([])
  await reprise.start()
  await box.add()
  await untilKept(earlier)
  const later = await reprise.remember(await box.open(['claude']), 'marmot')
  await untilKept(later)
  // A list that is cut short must not replace the whole one.
  await reprise.call('history.list', { host: 'box', limit: 1 })

  await remote.link.cut()
  await reprise.json('host', 'restart')
  expect(await reprise.json('sessions', 'list', '--host', 'box')).toMatchObject([
    { id: later, host: 'box' },
    { id: earlier, host: 'box', title: 'remember walrus' },
  ])

  expect(await reprise.cli('ask', '--resume', earlier, 'hello')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Session ${earlier} is on box. Add --host box.`),
  })
  expect(await reprise.cli('sessions', 'list', '--unknown')).toMatchObject({
    stdout: 'None were found in what could be read.\n',
    stderr: expect.stringContaining('\n  Its files were not checked.'),
  })
  expect(await reprise.cli('sessions', 'search', 'noted')).toMatchObject({
    stdout: 'No sessions were found in what could be read.\n',
    stderr: expect.stringContaining('Only its titles were searched.'),
  })
  const shown = await reprise.cli('sessions', 'show', earlier)
  expect(shown).toMatchObject({ status: 1, stdout: '' })
  expect(shown.stderr.match(/box is out of reach/g)).toHaveLength(1)
  expect((await reprise.cli('sessions', 'show', 'nonsense')).stderr).toContain(
    '"nonsense" in what could be read.',
  )
  expect(await reprise.cli('check')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/1 of 1 panes could not be checked/),
  })
})
