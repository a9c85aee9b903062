// The same cases for every agent that can run here. Each step is a column of the support table.
import { join } from 'node:path'
import { quote } from 'shell-quote'
import { AGENTS } from '../../src/main/agents/registry'
import { readIfPresent } from '../../src/main/base/files'
import { findProgram } from '../../src/main/platform/programs'
import { DRIVERS } from '../support/agent-driver'
import { filesHolding, writeFile } from '../support/files'
import { QueueCases } from '../support/queue-cases'
import { expect, type Reprise, runProgram, test } from '../support/reprise'

for (const [agent, driver] of Object.entries(DRIVERS)) {
  const { defaultCommand, fork } = AGENTS[agent]
  const start = async (reprise: Reprise) => {
    await reprise.start()
    await reprise.json('hooks', 'install', agent)
  }
  const sessionsOf = async (reprise: Reprise, pane: string) =>
    (await reprise.call('pane.history', { pane })).map(({ sessionId }) => sessionId)

  test.describe(agent, () => {
    test.slow()

    test('from the menu', async ({ machine, reprise }) => {
      const { model } = machine
      driver.shell.setUp?.(machine)
      reprise.writeSettings({
        agents: { [agent]: { command: [...defaultCommand, ...(driver.shell.args ?? [])] } },
      })
      await start(reprise)
      const pane = await reprise.open(undefined, { agent })

      const first = await test.step('menu', async () => {
        await reprise.untilReady(pane)
        expect(await reprise.pane(pane)).toMatchObject({ agent, unprotected: null })
        return reprise.remember(pane, 'walrus')
      })
      await test.step('id', async () => {
        expect(await reprise.readiness(pane)).toMatchObject({ ready: true })
        expect(await sessionsOf(reprise, pane)).toEqual([first])
      })

      const nested = model.hold('remember nestedword')
      await test.step('status', async () => {
        const script = writeFile(
          join(machine.project, 'nested.sh'),
          `${quote([...driver.oneTurn, 'remember nestedword'])} </dev/null\n`,
        )
        model.callTool('NEST', driver.shell.tool, driver.shell.input(`bash ${script}`))
        await reprise.prompt(pane, 'NEST')
        const { approval } = driver.shell
        if (approval) {
          await reprise.untilStatus(pane, 'waiting')
          await reprise.untilText(pane, approval.text)
          // A dialog ignores keys for its first moments.
          const approve = () =>
            reprise
              .type(pane, approval.keys)
              .then(() => model.conversationFor('remember nestedword'))
          await expect.poll(approve, { intervals: [1000] }).not.toBe('')
        }
        await nested.requested
        await reprise.untilStatus(pane, 'working')
        nested.release()
        await expect
          .poll(() => model.requestFor('NEST')?.toolResults.join())
          .toContain('noted nestedword')
        await reprise.untilStatus(pane, 'idle')
      })
      await test.step('nested', async () => {
        expect(await sessionsOf(reprise, pane)).toEqual([first])
      })

      const second = await test.step('new', async () => {
        const { command, question } = driver.startOver
        await reprise.prompt(pane, command)
        if (question) {
          await reprise.untilText(pane, question.text)
          await reprise.type(pane, question.keys)
        }
        await expect
          .poll(
            async () =>
              (await reprise.pane(pane)).sessionId !== first ||
              !(await reprise.call('pane.read', { pane, lines: 36 })).includes('NEST'),
          )
          .toBe(true)
        const id = await reprise.remember(pane, 'marmot')
        expect(id).not.toBe(first)
        return id
      })
      await test.step('reboot', async () => {
        await reprise.reboot()
        const conversation = await reprise.recall(pane)
        expect(conversation).toContain('remember marmot')
        expect(conversation).not.toContain('remember walrus')
        expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({
          sessionId: second,
          unprotected: null,
        })
      })

      if (!fork) return
      await test.step('fork', async () => {
        const copy = await reprise.json('pane', 'fork', pane)
        const id = await reprise.remember(copy.id, 'gecko')
        expect(id).not.toBe(second)
        await reprise.reboot()
        expect(await reprise.recall(copy.id)).toMatch(/remember marmot.*remember gecko/s)
        expect(await reprise.recall(pane)).not.toContain('gecko')
      })
    })

    test('with a prompt of two lines', async ({ reprise, machine }) => {
      await start(reprise)
      const pane = await reprise.open(undefined, { agent })
      await reprise.untilReady(pane)
      let draws = 0
      const keys = (await reprise.client()).attach(
        pane,
        () => draws++,
        () => {},
      )
      await test.step('lines', async () => {
        await reprise.type(pane, 'firstline')
        await reprise.untilText(pane, 'firstline')
        // A busy agent that reads these together may submit the first line alone.
        const drawsBefore = draws
        keys.input(Buffer.from('\n'))
        await expect.poll(() => draws).toBeGreaterThan(drawsBefore)
        await reprise.enter(pane, 'remember walrus')
        await reprise.untilText(pane, 'noted walrus')
        expect(machine.model.requestFor('walrus')?.prompt).toContain('firstline\nremember walrus')
      })
    })

    test('by hand', async ({ machine, reprise }) => {
      const configs = () =>
        driver.configFiles.map((path) =>
          readIfPresent(join(machine.home, path))
            ?.toString()
            .replace(driver.ownAdditions ?? '', ''),
        )
      const cwd = machine.folder('project/sub')
      const { stdout: version } = await runProgram([defaultCommand[0], '--version'], machine)
      test
        .info()
        .annotations.push({ type: 'version', description: /\d+\.\d+\.\d+/.exec(version)?.[0] })
      const before = configs()
      await start(reprise)
      const pane = await reprise.open()

      const session = await test.step('hand', async () => {
        await reprise.enter(
          pane,
          `cd sub && ${quote([...defaultCommand, ...driver.otherModel.args])}`,
        )
        await reprise.until(pane, { agent })
        const id = await reprise.remember(pane, 'walrus')
        await reprise.json('host', 'restart')
        expect(await reprise.recall(pane)).toContain('remember walrus')
        expect(machine.model.requestFor('recall turn')?.model).toContain(driver.otherModel.name)
        expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId: id, cwd })
        return id
      })
      await test.step('quit', async () => {
        // The whole group, as a logout does.
        const group = -(await reprise.pane(pane)).pid
        process.kill(group, 'SIGTERM')
        if (driver.ignoresSigterm) process.kill(group, 'SIGHUP')
        await reprise.untilStatus(pane, 'asleep')
        await reprise.reboot()
        expect(await reprise.recall(pane)).toContain('remember walrus')
        expect((await reprise.pane(pane)).sessionId).toBe(session)
        await reprise.prompt(pane, driver.quitCommand)
        await reprise.until(pane, { agent: null, status: 'shell' })
        await reprise.reboot()
        expect(await reprise.untilRestore(pane, 'fresh')).toMatchObject({ agent: null })
      })
      await test.step('unhook', async () => {
        await reprise.json('hooks', 'remove', agent)
        expect(configs()).toEqual(before)
        expect(filesHolding(machine.home, '$REPRISE_FORWARD')).toEqual([])
        const { stdout } = await runProgram([...driver.oneTurn, 'remember otter'], {
          cwd,
          env: machine.env,
        })
        expect(stdout).toContain('noted otter')
      })
    })

    test('by full path', async ({ machine, reprise }) => {
      await start(reprise)
      const pane = await reprise.open()
      const [program, ...args] = defaultCommand
      const words = [findProgram(program, machine.env, '/'), ...args, ...driver.otherModel.args]
      await test.step('path', async () => {
        await reprise.enter(pane, quote(words))
        await reprise.untilText(pane, driver.readyText)
        if (!AGENTS[agent].inspect) {
          await reprise.until(pane, { unprotected: expect.stringContaining('without') })
          expect(await reprise.readiness(pane)).toMatchObject({ ready: false })
          return
        }
        await reprise.enter(pane, 'remember walrus')
        await reprise.untilText(pane, 'noted walrus')
        await reprise.until(pane, { agent, unprotected: null, status: 'idle' })
        await expect
          .poll(() => reprise.readiness(pane))
          .toMatchObject({
            ready: true,
            argv: expect.arrayContaining([
              expect.stringContaining((await reprise.pane(pane)).sessionId),
            ]),
          })
        await new QueueCases(reprise, machine, agent, pane).send('remember otter')
        await reprise.reboot()
        expect(await reprise.recall(pane)).toContain('noted walrus')
        expect(machine.model.requestFor('recall turn')?.model).toContain(driver.otherModel.name)
      })
    })

    test('from history', async ({ machine, reprise }) => {
      const cwd = machine.folder('api')
      await start(reprise)
      const pane = await reprise.open(undefined, { agent, cwd })
      const id = await reprise.remember(pane, 'walrus')

      await test.step('history', async () => {
        await expect
          .poll(() => reprise.json('sessions', 'search', 'noted walrus'))
          .toMatchObject([{ id, agent, cwd }])
        await reprise.json('pane', 'sleep', pane)
        const { messages } = await reprise.json('sessions', 'show', id)
        expect(messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
          'user: remember walrus',
          'assistant: noted walrus',
        ])
        expect(await reprise.cli('sessions', 'rename', id, 'Tusks')).toMatchObject({
          status: 0,
          stderr: '',
        })
      })
      await test.step('ask', async () => {
        for (const turn of ['one', 'two'])
          expect(await reprise.json('ask', '--resume', 'Tusks', `recall ${turn}`)).toEqual({
            sessionId: id,
            cwd,
            text: `recalled ${turn}`,
          })
        expect(machine.model.conversationFor('recall two')).toMatch(
          /remember walrus.*recalled one/s,
        )
        expect(await reprise.json('sessions', 'list')).toMatchObject([{ id, title: 'Tusks' }])
      })
      await test.step('missing', async () => {
        await reprise.json('sessions', 'delete', id)
        expect(await reprise.json('sessions', 'list')).toEqual([])
        expect(await reprise.readiness(pane)).toMatchObject({
          ready: false,
          reason: 'session-missing',
        })
        expect((await reprise.cli('pane', 'retry', pane)).status).toBe(1)
        expect(await reprise.untilRestore(pane, 'blocked', 'session-missing')).toMatchObject({
          sessionId: id,
        })
        await reprise.json('sessions', 'undelete', id)
        await reprise.json('sessions', 'resume', id)
        expect(await reprise.recall(pane)).toMatch(/remember walrus.*recalled two/s)
      })
    })
  })
}
