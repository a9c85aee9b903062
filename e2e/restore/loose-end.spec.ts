// Qwen Code glues its next line to a cut one, and the resume after that loses every earlier turn.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { filesHolding } from '../support/files'
import { expect, test } from '../support/reprise'

test('a line that a power cut left half written costs no turn @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  await reprise.start()
  const id = await reprise.open(['qwen'])
  await reprise.remember(id, 'walrus')
  await reprise.call('pane.turns', { pane: id })
  await reprise.powerOff()
  const [file] = filesHolding(join(machine.home, '.qwen', 'projects'), 'noted walrus')
  appendFileSync(file, '{"uuid":"0afe')

  await reprise.start()
  expect((await reprise.untilRestore(id, 'confirmed')).restore.warnings).toEqual([])
  await reprise.remember(id, 'heron')
  await reprise.call('pane.turns', { pane: id })
  await reprise.reboot()
  expect(await reprise.recall(id)).toMatch(/noted walrus.*remember heron.*noted heron/s)
})
