// Delete and undelete where the agent's own command does the removing. For Codex, see
// `e2e/agents/codex-rewinds.spec.ts`.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { DRIVERS } from '../support/agent-driver'
import { expect, node22, runProgram, test } from '../support/reprise'

const DATABASES = { hermes: '.hermes/state.db', opencode: '.local/share/opencode/opencode.db' }

/** Every row of every table but the search indexes. The tests' own Node may be too old for SQLite. */
const DUMP = `const database = new (require('node:sqlite').DatabaseSync)(process.argv[1])
  for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all())
    for (const row of /_fts/.test(name) ? [] : database.prepare('SELECT * FROM "' + name + '"').all())
      console.log(name, JSON.stringify(row))`

for (const [agent, path] of Object.entries(DATABASES)) {
  test(`the rows that ${agent} deletes come back the same, and the model gets them @long`, async ({
    machine,
    reprise,
  }) => {
    test.slow()
    const rowsOf = (id: string): string[] =>
      execFileSync(node22, ['--no-warnings', '-e', DUMP, join(machine.home, path)])
        .toString()
        .split('\n')
        .filter((row) => row.includes(id))
        .sort()
    for (const word of ['marmot', 'walrus']) {
      const turn = [...DRIVERS[agent].oneTurn, `remember ${word}`]
      expect(await runProgram(turn, { ...machine, cwd: machine.project })).toMatchObject({
        status: 0,
      })
    }
    const [{ id }, { id: other }] = await reprise.json('sessions', 'list')
    await reprise.json('ask', '--resume', id, 'remember narwhal')
    const [own, others] = [rowsOf(id), rowsOf(other)]
    expect(own.join()).toContain('noted narwhal')

    await reprise.json('sessions', 'delete', id)
    expect([rowsOf(id), rowsOf(other)]).toEqual([[], others])
    await reprise.json('sessions', 'undelete', id)
    expect([rowsOf(id), rowsOf(other)]).toEqual([own, others])
    await reprise.json('ask', '--resume', id, 'recall all')
    expect(machine.model.conversationFor('recall all')).toMatch(/noted walrus.*noted narwhal/s)
  })
}

test('a rename that fails changes no title', async ({ machine, reprise }) => {
  await runProgram([...DRIVERS.claude.oneTurn, 'remember walrus'], {
    ...machine,
    cwd: machine.project,
  })
  const [{ id, title }] = await reprise.json('sessions', 'list')
  reprise.writeSettings({ agents: { claude: { command: 7 } } })
  expect((await reprise.cli('sessions', 'rename', id, 'Tusks')).status).toBe(1)
  expect(await reprise.json('sessions', 'list')).toMatchObject([{ id, title }])
})
