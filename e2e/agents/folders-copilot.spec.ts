// The real Copilot goes back to the folder that its store names, unless Reprise changes the record.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/reprise'

test('Copilot works in the folder that is chosen for it, while its old one exists @long', async ({
  machine,
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open(['copilot', '--allow-all-tools'], {
    cwd: machine.folder('project/old'),
  })
  await reprise.remember(pane, 'walrus')
  await reprise.json('pane', 'sleep', pane)
  await reprise.json('pane', 'retry', pane, '--cwd', machine.project)

  machine.model.callTool('remember heron', 'bash', { command: 'touch here', description: 'Touch' })
  await reprise.remember(pane, 'heron')
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ cwd: machine.project })
  expect(existsSync(join(machine.project, 'here'))).toBe(true)
  expect(machine.model.conversationFor('remember heron')).toContain('noted walrus')
})
