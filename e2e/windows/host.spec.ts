import { expect, test } from './support/reprise'

test('a pane takes keys, and comes back in its folder after a reboot', async ({
  reprise,
  machine,
}) => {
  const cwd = machine.folder('Mes données à trier')
  await reprise.start()
  const pane = await reprise.open(['cmd.exe'], { cwd })
  await reprise.untilText(pane, 'trier>')
  await reprise.enter(pane, 'echo one%OS%')
  await reprise.untilText(pane, 'oneWindows_NT')

  await reprise.reboot()
  expect(await reprise.pane(pane)).toMatchObject({ cwd })
})
