// Moving agents in from a real tmux.
import { CORE_AGENTS, longUnlessClaude } from '../support/agent-driver'
import { isAlive } from '../support/processes'
import { expect, test } from '../support/reprise'
import { startInTmux } from '../support/tmux'

const COMMANDS = {
  claude: 'claude --model claude-sonnet-4-5',
  codex: 'codex -m mock-model',
  hermes: 'hermes --tui -m mock-model',
}

for (const agent of CORE_AGENTS) {
  test(`${agent} moves in from tmux once it is idle${longUnlessClaude(agent)}`, async ({
    machine,
    reprise,
  }) => {
    const cwd = machine.folder('api')
    const outside = await startInTmux(machine, agent, COMMANDS[agent], cwd)
    const listed = () => reprise.json('adopt')
    expect(await listed()).toMatchObject([{ agent, cwd, refusal: expect.any(String) }])
    await outside.remember('walrus')
    await reprise.start()
    await reprise.call('hooks.install', { agent })

    const held = machine.model.hold('remember marmot')
    await outside.say('remember marmot')
    await held.requested
    await expect.poll(listed).toMatchObject([{ status: 'working' }])
    const [{ id, pid, sessionId, argv }] = await listed()
    expect(argv.join(' ')).toContain(COMMANDS[agent])
    expect(await reprise.cli('adopt', id)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('left running'),
    })
    expect(await reprise.cli('sessions', 'delete', sessionId)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is open in process'),
    })
    held.release()
    await expect.poll(listed).toMatchObject([{ pid, status: 'idle', refusal: null }])

    const [{ id: pane }] = await reprise.json('adopt', id)
    expect(await reprise.untilRestore(pane, 'confirmed')).toMatchObject({ sessionId, cwd })
    expect(await isAlive(pid)).toBe(false)
    expect((await reprise.readiness(pane))?.argv?.join(' ')).toContain(
      COMMANDS[agent].split(' ').slice(-2).join(' '),
    )
    expect(await reprise.recall(pane)).toMatch(/remember walrus.*noted marmot/s)
    expect(await listed()).toEqual([])
  })
}
