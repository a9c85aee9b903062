// The real Hermes goes back to the folder that its store names, unless Reprise changes the record.
import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from '../support/machine'
import { haveSession } from '../support/past-sessions'
import { expect, type Reprise, test } from '../support/reprise'

/** The model answers this prompt by making a file of that name, wherever its tools run. */
function promptToMake({ model }: Machine, name: string): string {
  model.callTool(`remember ${name}`, 'terminal', { command: `touch ${name}` })
  return `remember ${name}`
}

async function expectWorkIn(
  reprise: Reprise,
  pane: string,
  folder: string,
  name: string,
): Promise<void> {
  expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ cwd: folder })
  const prompt = promptToMake(reprise.machine, name)
  await reprise.remember(pane, name)
  expect(existsSync(join(folder, name))).toBe(true)
  const conversation = reprise.machine.model.conversationFor(prompt)
  expect(conversation).toContain('remember walrus')
  expect(conversation).toContain(`Current working directory: ${folder}`)
}

test('a session whose folder was moved works in the folder that is chosen for it @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  const [old, moved] = [machine.folder('work/old'), join(machine.home, 'moved')]
  const id = await haveSession(machine, 'hermes', 'remember walrus', { cwd: old })
  await reprise.start()
  await reprise.call('hooks.install', { agent: 'hermes' })
  const fromHistory = async (): Promise<string> => (await reprise.json('sessions', 'resume', id)).id
  const pane = await fromHistory()
  await reprise.untilRestore(pane, 'confirmed')

  await reprise.powerOff()
  renameSync(old, moved)
  await reprise.start()
  await reprise.untilRestore(pane, 'blocked', 'cwd-missing')
  await reprise.json('pane', 'retry', pane, '--cwd', moved)
  await expectWorkIn(reprise, pane, moved, 'retried')

  await reprise.reboot()
  await expectWorkIn(reprise, pane, moved, 'rebooted')

  await reprise.json('pane', 'close', pane)
  await expect.poll(() => reprise.json('sessions', 'list')).toMatchObject([{ id, cwd: moved }])
  const reopened = await fromHistory()
  await expectWorkIn(reprise, reopened, moved, 'reopened')

  await test.step('also while the folder on record exists', async () => {
    await reprise.json('pane', 'sleep', reopened)
    await reprise.json('pane', 'retry', reopened, '--cwd', machine.project)
    await expectWorkIn(reprise, reopened, machine.project, 'chosen')
  })
})

test('ask --no-restore-cwd works in the current folder, for that turn only @long', async ({
  machine,
  reprise,
}) => {
  const [recorded, cwd] = [machine.folder('recorded'), machine.folder('current')]
  const id = await haveSession(machine, 'hermes', 'remember walrus', { cwd: recorded })
  const folderOfTurn = async (name: string, ...flags: string[]): Promise<string> => {
    const prompt = promptToMake(machine, name)
    const words = ['ask', '--resume', id, '--json', ...flags, prompt]
    const answer = JSON.parse((await reprise.cliWith({ cwd }, ...words)).stdout)
    expect([recorded, cwd].filter((folder) => existsSync(join(folder, name)))).toEqual([answer.cwd])
    expect(machine.model.conversationFor(prompt)).toContain(`working directory: ${answer.cwd}`)
    return answer.cwd
  }
  expect(await folderOfTurn('otter', '--no-restore-cwd')).toBe(cwd)
  expect(await folderOfTurn('marmot')).toBe(recorded)
})
