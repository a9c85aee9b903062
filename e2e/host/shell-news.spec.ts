import { expect, test } from '../support/reprise'

test("a command pane's exit status and a shell's notice are shown, also after a reboot", async ({
  reprise,
}) => {
  await reprise.start()
  const command = await reprise.open(['sh', '-c', 'exit 3'])
  const shell = await reprise.open()
  await reprise.enter(shell, String.raw`printf '\e]777;notify;make;all done\a'`)
  const attention = { kind: 'bell', message: 'make: all done' }
  await reprise.until(shell, { attention })
  await reprise.until(command, { exitStatus: 3 })
  await reprise.untilText(command, 'The command ended with status 3.')

  await reprise.reboot()
  expect(await reprise.pane(command)).toMatchObject({ exitStatus: 3 })
  expect(await reprise.pane(shell)).toMatchObject({ attention })
})

test('the end of a long command is news, with its exit status @long', async ({ reprise }) => {
  await reprise.start()
  const shell = await reprise.open()
  await reprise.enter(shell, 'echo ready$?')
  await reprise.untilText(shell, 'ready0')
  await reprise.enter(shell, 'sleep 15 && false')
  const attention = { kind: 'command', message: 'sleep 15 && false', exitStatus: 1 }
  await reprise.until(shell, { attention })
})
