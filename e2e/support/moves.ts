// Moves a real agent's pane between machines, and checks what arrives.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { textOf } from './files'
import type { Machine } from './machine'
import { RemoteDriver } from './remote-driver'
import { git, takeTurn } from './repositories'
import type { Reprise } from './reprise'
import type { RemoteMachine } from './ssh/remote-machine'

const UNFINISHED_STATUS = ' M README.md\nA  staged.txt\n?? "new file.txt"\n'

/** An unpushed commit, an edit, a staged file, an untracked one and an ignored one. */
export function leaveWorkUnfinished(machine: Machine): void {
  const write = (name: string, text: string) => writeFileSync(join(machine.project, name), text)
  write('.gitignore', '.env\n')
  git(machine, machine.project, 'add', '.gitignore')
  git(machine, machine.project, 'commit', '-qm', 'Ignore secrets')
  write('README.md', '# Edited\n')
  write('staged.txt', 'staged\n')
  git(machine, machine.project, 'add', 'staged.txt')
  write('new file.txt', 'new\n')
  write('.env', 'KEY=stays-here\n')
}

export function expectWorkIn(machine: Machine, cwd: string): void {
  expect(
    ['README.md', 'staged.txt', 'new file.txt'].map((name) => textOf(join(cwd, name))),
  ).toEqual(['# Edited\n', 'staged\n', 'new\n'])
  expect(git(machine, cwd, 'log', '-1', '--format=%s')).toBe('Ignore secrets\n')
}

/** Connects a remote whose own repository is another one, and whose agents trust a clone in `project`. */
export async function addHost(
  reprise: Reprise,
  remote: RemoteMachine,
  agents: string[],
  name = 'box',
): Promise<RemoteDriver> {
  await remote.run('rm -rf project/.git project/README.md')
  const box = new RemoteDriver(reprise, remote, name)
  await box.add()
  for (const agent of agents) await reprise.call('hooks.install', { host: name, agent })
  return box
}

export function move(reprise: Reprise, pane: string, to: string, ...flags: string[]) {
  return reprise.json('pane', 'move', pane, '--to', to, ...flags)
}

/** Takes a turn on the machine that has the pane. @returns what reached that machine's model */
export async function turnOn(
  reprise: Reprise,
  { model }: Machine,
  pane: string,
  word: string,
): Promise<string> {
  await takeTurn(reprise, pane, `remember ${word}`)
  await reprise.call('pane.turns', { pane })
  return model.conversationFor(`remember ${word}`)
}

/** Two round trips, with a turn and an edit at each stop. */
export async function thereAndBack(
  reprise: Reprise,
  box: RemoteDriver,
  pane: string,
  { isTold = true } = {},
): Promise<void> {
  const [here, there] = [reprise.machine, box.remote.machine]
  leaveWorkUnfinished(here)
  await turnOn(reprise, here, pane, 'walrus')
  const { sessionId } = await reprise.pane(pane)

  const away = await move(reprise, pane, box.name)
  expect(away).toMatchObject({ id: pane, host: box.name, sessionId })
  expect(away.cwd).toContain(there.home)
  expect(away.warnings.join(' ')).toContain('.env')
  expectWorkIn(there, away.cwd)
  expect(textOf(join(away.cwd, '.env'))).toBe('')
  const received = await turnOn(reprise, there, pane, 'heron')
  expect(received).toMatch(/noted walrus.*remember heron/s)
  if (isTold) expect(received).toContain(`is now ${away.cwd}`)
  await reprise.untilRestore(pane, 'confirmed')
  expect(await reprise.pane(pane)).toMatchObject({ cwd: away.cwd })
  await box.remote.run(`echo far >'${away.cwd}/far.txt'`)

  const back = await move(reprise, pane, 'local')
  expect(back).toMatchObject({ id: pane, host: 'local', sessionId })
  expectWorkIn(here, back.cwd)
  expect(textOf(join(back.cwd, 'far.txt'))).toBe('far\n')
  // Letta keeps a folder of its own in the project.
  expect(git(here, here.project, 'status', '--porcelain', ':!.letta')).toBe(UNFINISHED_STATUS)
  const [, sinceAway] = (await turnOn(reprise, here, pane, 'otter')).split(
    /noted walrus.*noted heron/s,
  )
  expect(sinceAway).toContain(isTold ? `is now ${back.cwd}` : 'remember otter')

  expect(await move(reprise, pane, box.name)).toMatchObject({ sessionId, cwd: away.cwd })
  expect(await turnOn(reprise, there, pane, 'lynx')).toMatch(
    /noted walrus.*noted heron.*noted otter/s,
  )
  await reprise.untilRestore(pane, 'confirmed')
  expect(await reprise.json('pane', 'turns', pane)).toMatchObject(
    ['walrus', 'heron', 'otter', 'lynx'].map((word) => ({
      prompt: `remember ${word}`,
      outcome: 'finished',
    })),
  )
}
