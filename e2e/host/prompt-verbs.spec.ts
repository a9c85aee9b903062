// `pane prompt`, `pane queue` and `pane answer`, as a script uses them, with real Claude Code.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DRIVERS } from '../support/agent-driver'
import { expect, test } from '../support/remote'

test('a script prompts an agent, gets its answers, and mends a queue that a failed turn paused', async ({
  reprise,
  machine,
}) => {
  await reprise.start()
  const id = await reprise.open(['claude'], { name: 'api' })
  expect(await reprise.cli('pane', 'prompt', 'api', 'remember fig', '--wait')).toEqual({
    status: 0,
    stdout: 'noted fig\n',
    stderr: '',
  })
  const file = join(machine.project, 'prompt.txt')
  writeFileSync(file, Buffer.from('\uFEFFcafé\r\nrecall one\r\n', 'utf16le'))
  const second = ['pane', 'prompt', 'api', '--file', file, '--wait', '--id', 'second']
  const answer = { turn: 2, outcome: 'finished', text: 'recalled one' }
  expect(await reprise.json(...second)).toEqual(answer)
  expect(machine.model.conversationFor('café\nrecall one')).toContain('noted fig')
  // The same id sends nothing more.
  expect(await reprise.json(...second)).toEqual(answer)

  const later = await reprise.json('pane', 'prompt', 'api', 'recall wrong', '--at', '2h')
  for (let tries = DRIVERS.claude.triesAfterRefusal ?? 1; tries > 0; tries--)
    machine.model.fail('recall doomed')
  const failed = await reprise.cli('pane', 'prompt', 'api', 'recall doomed', '--wait', '--json')
  expect([failed.status, JSON.parse(failed.stdout)]).toEqual([
    1,
    { turn: 3, outcome: 'failed', text: null },
  ])
  const held = await reprise.cliWith({ input: 'recall held\n' }, 'pane', 'prompt', 'api', '-')
  expect(held).toMatchObject({ status: 0, stderr: expect.stringContaining('last turn failed') })
  const heldId = held.stdout.trim()
  await reprise.json(
    'pane',
    'queue',
    'api',
    '--edit',
    later.id,
    '--text',
    'recall right',
    '--at',
    'now',
  )
  expect(await reprise.json('pane', 'queue', 'api', '--move', heldId, '--to', '1')).toMatchObject([
    { id: heldId, text: 'recall held', notBefore: null },
    { id: later.id, text: 'recall right', notBefore: null },
  ])
  await reprise.json('pane', 'queue', 'api', '--resume')
  await reprise.until(id, { status: 'idle', queue: null, lastTurn: { turn: 5 } })
  expect(machine.model.conversationFor('recall right')).toContain('recalled held')
})
