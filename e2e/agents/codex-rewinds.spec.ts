// With the real Codex: a rewind goes on in a new file, and a fork needs its parent's files.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, node22, type Reprise, test } from '../support/reprise'

const ESCAPE = '\x1b'
const CLEAR_LINE = '\x15'

function rolloutsIn(folder: string): string[] {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : []
  return paths
    .filter((path) => /rollout-.*\.jsonl$/.test(path))
    .map((path) => join(folder, path))
    .sort()
}

function storeOf({ machine }: Reprise): string {
  return join(machine.home, '.codex')
}

function contentsOf(reprise: Reprise): string[][] {
  return rolloutsIn(storeOf(reprise)).map((file) => [file, readFileSync(file, 'utf8')])
}

/** The tests' own Node may be too old for SQLite. */
function pointDatabaseAt(reprise: Reprise, rollout: string): void {
  const script = `new (require('node:sqlite').DatabaseSync)(process.argv[1])
    .prepare('UPDATE threads SET rollout_path = ?').run(process.argv[2])`
  const database = join(storeOf(reprise), 'state_5.sqlite')
  execFileSync(node22, ['--no-warnings', '-e', script, database, rollout])
}

function wordsIn(conversation: string): string[] {
  return [...conversation.matchAll(/^remember (\w+)$/gm)].map(([, word = '']) => word)
}

/** Esc Esc Enter, which takes back the last turn and puts its prompt in the composer. */
async function rewind(reprise: Reprise, pane: string): Promise<void> {
  const before = rolloutsIn(storeOf(reprise)).length
  const bottom = (): Promise<string> => reprise.call('pane.read', { pane, lines: 4 })
  await reprise.type(pane, ESCAPE)
  await expect.poll(bottom).toContain('esc again')
  await reprise.type(pane, ESCAPE)
  await expect.poll(bottom).toContain('rewind')
  await reprise.type(pane, '\r')
  await expect.poll(() => rolloutsIn(storeOf(reprise)).length).toBe(before + 1)
  await expect.poll(bottom).toContain('› remember')
  await reprise.type(pane, CLEAR_LINE)
  await expect.poll(bottom).not.toContain('› remember')
}

async function untilKept(reprise: Reprise, word: string): Promise<void> {
  const kept = (): string =>
    rolloutsIn(reprise.paths.kept)
      .map((file) => readFileSync(file, 'utf8'))
      .join()
  await expect.poll(kept).toContain(`noted ${word}`)
}

async function resumedWords(reprise: Reprise, pane: string): Promise<string[]> {
  await reprise.start()
  await reprise.untilRestore(pane, 'confirmed')
  return wordsIn(await reprise.recall(pane))
}

test('a rewound Codex thread is searched, exported, mended, deleted and brought back whole @long', async ({
  reprise,
}) => {
  test.slow()
  await reprise.start()
  const pane = await reprise.open(['codex'])
  const id = await reprise.remember(pane, 'aardvark')
  await rewind(reprise, pane)
  await reprise.remember(pane, 'badger')
  await reprise.remember(pane, 'cheetah')
  await rewind(reprise, pane)
  await reprise.remember(pane, 'dingo')
  await untilKept(reprise, 'dingo')

  expect(await reprise.json('sessions', 'search', 'dingo')).toMatchObject([{ id }])
  expect((await reprise.cli('sessions', 'export', id)).stdout).toMatch(
    /aardvark.*to its start.*badger.*cheetah.*to before "remember cheetah".*noted dingo/s,
  )

  // The power cut takes the last rewind from the database, and its turn from the rollout.
  await reprise.powerOff()
  const [, second = '', third = ''] = rolloutsIn(storeOf(reprise))
  pointDatabaseAt(reprise, second)
  truncateSync(third, 0)
  expect(await resumedWords(reprise, pane)).toEqual(['badger', 'dingo'])

  // The database alone needs no copy.
  await reprise.powerOff()
  pointDatabaseAt(reprise, second)
  rmSync(reprise.paths.kept, { recursive: true })
  expect(await resumedWords(reprise, pane)).toEqual(['badger', 'dingo'])

  await reprise.json('pane', 'close', pane)
  await expect
    .poll(async () => (await reprise.cli('sessions', 'rename', id, 'Zoo')).stderr)
    .toBe('')
  const before = contentsOf(reprise)
  await reprise.json('sessions', 'delete', id)
  expect(contentsOf(reprise)).toEqual([])
  expect(await reprise.json('sessions', 'undelete', id)).toMatchObject({ id, title: 'Zoo' })
  expect(contentsOf(reprise)).toEqual(before)
  await reprise.json('ask', '--resume', id, 'recall all')
  expect(wordsIn(reprise.machine.model.conversationFor('recall all'))).toEqual(['badger', 'dingo'])
})

test("a Codex fork gets its parent's rollouts back, or is blocked and names one @long", async ({
  machine,
  reprise,
}) => {
  test.slow()
  await reprise.start()
  // Outside a repository, /fork does not ask about worktrees.
  const pane = await reprise.open(['codex'], { cwd: machine.folder('notes') })
  await reprise.remember(pane, 'aardvark')
  await reprise.remember(pane, 'badger')
  await rewind(reprise, pane)
  await reprise.remember(pane, 'cheetah')
  const { id: fork } = await reprise.json('pane', 'fork', pane)
  await reprise.remember(fork, 'dingo')
  await untilKept(reprise, 'dingo')
  await reprise.json('pane', 'close', pane)

  await reprise.powerOff()
  const [first = '', second = ''] = rolloutsIn(storeOf(reprise))
  rmSync(first)
  truncateSync(second, 1000)
  expect(await resumedWords(reprise, fork)).toEqual(['aardvark', 'cheetah', 'dingo'])

  await reprise.powerOff()
  rmSync(second)
  rmSync(reprise.paths.kept, { recursive: true })
  expect(await reprise.cli('check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(basename(second)),
  })
  await reprise.start()
  const { restore } = await reprise.untilRestore(fork, 'blocked', 'session-missing')
  expect(restore?.message).toContain(second)
})
