// The `sessions` verbs, on stores that the real agents wrote.

import { existsSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_AGENTS, longUnlessClaude } from '../support/agent-driver'
import { filesHolding, filesUnder } from '../support/files'
import { haveSession, transcriptOf } from '../support/past-sessions'
import { expect, runProgram, test } from '../support/reprise'

for (const agent of CORE_AGENTS) {
  test(`a ${agent} session is found, read, renamed, deleted, brought back and resumed${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const cwd = machine.folder('api')
    const id = await haveSession(machine, agent, 'remember walrus, café 東京 getUserName()', {
      cwd,
    })
    const other = await haveSession(machine, agent, 'remember marmot')
    const ids = async (...words: string[]) =>
      (await reprise.json('sessions', ...words)).map((one) => one.id)

    await test.step('with no host', async () => {
      expect(await reprise.json('sessions', 'list')).toMatchObject([
        { id: other, agent, host: 'local' },
        {
          id,
          agent,
          host: 'local',
          title: expect.any(String),
          updatedAt: expect.stringMatching(/^\d{4}-.*Z$/),
        },
      ])
      expect(await reprise.json('sessions', 'search', 'cafe 京 username --nowhere')).toEqual([])
      expect(await reprise.json('sessions', 'search', 'cafe 京 UserName')).toMatchObject([
        { id, snippet: expect.stringContaining('café 東京') },
      ])
      const { messages } = await reprise.json('sessions', 'show', id)
      expect(messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
        'user: remember walrus, café 東京 getUserName()',
        'assistant: noted walrus',
      ])
      expect(await reprise.cli('sessions', 'rename', id, 'Tusks & "teeth"')).toMatchObject({
        status: 0,
        stderr: '',
      })
      await reprise.json('sessions', 'export', 'tusks & "teeth"', '-o', 'out.md')
      expect(readFileSync(join(machine.project, 'out.md'), 'utf8')).toMatch(
        /^# Tusks & "teeth"\n.*## You\n\nremember walrus.*noted walrus\n$/s,
      )
    })

    await test.step("the title is in the agent's own store", async () => {
      const afresh = await reprise.cliWith(
        { env: { REPRISE_HOME: join(machine.root, 'afresh') } },
        'sessions',
        'search',
        'tusks',
      )
      expect(afresh.stdout).toContain(id)
    })

    await reprise.start()
    await reprise.call('hooks.install', { agent })
    await reprise.json('sessions', 'pin', id)
    expect(await ids('list')).toEqual([id, other])
    await reprise.json('sessions', 'delete', id)
    expect(await ids('search', 'walrus')).toEqual([])
    expect(filesUnder(reprise.paths.kept)).toEqual([])
    if (agent === 'hermes')
      expect((await runProgram(['hermes', 'sessions', 'list'], machine)).stdout).not.toContain(id)
    else expect(transcriptOf(machine.home, id)).toBeUndefined()
    await reprise.powerOff()
    rmSync(reprise.paths.historyIndex)
    await reprise.start()
    expect(await ids('list')).toEqual([other])

    expect(await reprise.json('sessions', 'undelete', id)).toMatchObject({
      id,
      title: 'Tusks & "teeth"',
      pinned: true,
    })
    const { id: pane } = await reprise.json('sessions', 'resume', id, '--cwd', cwd)
    expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId: id, cwd })
    const conversation = await reprise.recall(pane)
    expect(conversation).toContain('remember walrus')
    expect(conversation).not.toContain('marmot')
    expect((await reprise.json('sessions', 'resume', id)).id).toBe(pane)
    for (const words of [
      ['sessions', 'delete', id],
      ['ask', '--resume', id, 'hello'],
    ])
      expect(await reprise.cli(...words)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(pane),
      })
    expect(await ids('search', 'recalled')).toEqual([id])

    await test.step('a transcript that has been cleaned up is put back', async () => {
      await expect.poll(() => filesHolding(reprise.paths.kept, 'recalled turn1x')).not.toEqual([])
      await reprise.json('host', 'stop')
      if (agent === 'hermes')
        for (const ending of ['', '-wal', '-shm'])
          rmSync(join(machine.home, `.hermes/state.db${ending}`), { force: true })
      else rmSync(transcriptOf(machine.home, id))
      expect(await reprise.json('sessions', 'search', 'recalled')).toMatchObject([
        { id, onlyKept: true },
      ])
      await reprise.start()
      const { restore } = await reprise.untilRestore(pane, 'confirmed')
      expect(restore.warnings).toEqual([expect.stringContaining('is put back')])
      expect(await reprise.recall(pane)).toMatch(/remember walrus.*recalled turn1x/s)
    })
    for (const path of [reprise.paths.historyIndex, reprise.paths.kept])
      expect(statSync(path).mode & 0o077).toBe(0)

    if (agent === 'claude') return
    await test.step('one that the user deleted in the agent is not', async () => {
      await reprise.json('host', 'stop')
      const command = agent === 'hermes' ? ['sessions', 'delete', '--yes'] : ['delete', '--force']
      expect(await runProgram([agent, ...command, id], machine)).toMatchObject({ status: 0 })
      expect(existsSync(reprise.paths.kept)).toBe(true)
      expect(await ids('search', 'walrus')).toEqual([])
      await reprise.start()
      await reprise.untilRestore(pane, 'blocked', 'session-missing')
    })
  })
}
