// Qwen Code glues its next line to a cut one, and the resume after that loses every earlier turn.
import { appendFileSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/reprise'

test('a line that a power cut left half written costs no turn @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  await reprise.start()
  const id = await reprise.open(['qwen'])
  const session = await reprise.remember(id, 'walrus')
  await reprise.call('pane.turns', { pane: id })
  await reprise.powerOff()
  const [file] = globSync(join(machine.home, `.qwen/projects/*/chats/${session}.jsonl`))
  appendFileSync(file, '{"uuid":"0afe')

  await reprise.start()
  expect((await reprise.untilRestore(id, 'confirmed')).restore.warnings).toEqual([])
  await reprise.remember(id, 'heron')
  await reprise.call('pane.turns', { pane: id })
  await reprise.reboot()
  expect(await reprise.recall(id)).toMatch(/noted walrus.*remember heron.*noted heron/s)
})
