// `pane wait` for several panes, for a command's end, and for states that cannot come.
import { expect, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

const failure = (cause: string) => ({ status: 1, stderr: expect.stringContaining(cause) })

test('a wait takes any or all of several panes, and gives exit statuses', async ({ reprise }) => {
  await reprise.start()
  const good = await reprise.open(['true'])
  const bad = await reprise.open(['sh', '-c', 'read -r line; exit 3'])
  expect(await reprise.json('pane', 'wait', bad, good, '--any', '--exit')).toMatchObject({
    id: good,
    exitStatus: 0,
  })
  const both = reprise.cli('pane', 'wait', bad, good, '--exit')
  await reprise.enter(bad, 'go')
  expect(await both).toMatchObject({ ...failure('with status 3'), stdout: `${bad} 3\n${good} 0\n` })
})

test('a wait ends early for an agent that is down, and goes on for one that is on its way @long', async ({
  reprise,
}) => {
  const standIn = useStandIn(reprise)
  standIn.set('eager')
  await reprise.start()
  const wait = (...words: string[]) => reprise.cli('pane', 'wait', ...words, '--timeout', '600')
  const shell = await reprise.open()
  const typed = wait(shell, '--status', 'idle,waiting')

  const id = await reprise.open(['claude'])
  const { pid } = await reprise.untilStatus(id, 'idle')
  await reprise.enter(id, 'work')
  await reprise.untilStatus(id, 'working')
  const doomed = wait(id, '--status', 'idle')
  process.kill(pid as number, 'SIGKILL')
  expect(await doomed).toMatchObject(failure('nothing is going to wake it'))
  const sent = await reprise.cli('pane', 'send', id, 'true', '--enter')
  expect(sent).toMatchObject({ status: 0, stderr: expect.stringContaining('shell behind it') })

  standIn.set('crash')
  await reprise.call('pane.retry', { pane: id })
  await reprise.untilRestore(id, 'blocked', 'exited')
  expect(await wait(id, '--restore', 'confirmed')).toMatchObject(failure('It is blocked.'))
  expect(await reprise.cli('pane', 'prompt', id, 'hello')).toMatchObject(
    failure('Nothing was queued'),
  )

  // By now the first wait has outlasted both of those.
  standIn.clear('crash')
  await reprise.enter(shell, 'claude')
  expect(await typed).toEqual({ status: 0, stdout: '', stderr: '' })
})
