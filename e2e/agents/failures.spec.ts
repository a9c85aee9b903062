// Real agents whose turns fail or hit a rate limit, and the Continue that follows a limit.
import { ANSWERABLE, Asker } from '../support/asking'
import type { Limit } from '../support/mock-limits'
import type { MockModel } from '../support/mock-model'
import { expect, test } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import type { Reprise } from '../support/reprise'

const MINUTE_MS = 60_000
const CONTINUE = 'Continue from where you left off'
const inDays = (days: number): number => Math.floor(Date.now() / 1000 + days * 86_400) * 1000

async function failureOf(reprise: Reprise, pane: string, turn: number) {
  const lastTurn = { turn, outcome: 'failed', failure: { message: expect.any(String) } }
  const failed = await reprise.until(pane, { lastTurn, attention: { kind: 'failed' } })
  expect(failed.attention.message).toBe(failed.lastTurn.failure.message)
  return failed.lastTurn.failure
}

async function openClaudeOnPlan(reprise: Reprise): Promise<string> {
  const pane = await reprise.open()
  const asSubscriber = 'unset ANTHROPIC_API_KEY; export CLAUDE_CODE_OAUTH_TOKEN=made-up'
  await reprise.enter(pane, `${asSubscriber}; TZ=Asia/Kolkata claude`)
  await reprise.until(pane, { agent: 'claude' })
  return pane
}

/** A turn hits a limit that resets shortly, while a second prompt waits. @returns the reset's time */
async function hitLimit(reprise: Reprise, pane: string, model: MockModel): Promise<number> {
  const limit: Limit = { kind: 'plan', resetsAt: 0 }
  const { lift } = model.limit(limit)
  const held = model.hold('remember walrus')
  await reprise.prompt(pane, 'remember walrus')
  await held.requested
  await reprise.call('pane.prompt', { pane, promptId: 'q_next', text: 'remember otter' })
  // Not on the minute, which would be taken for a time that has lost its seconds.
  limit.resetsAt = Math.ceil(Date.now() / 2000) * 2000 + 21_000
  held.release()
  const prompts = [{ purpose: 'continue', notBefore: limit.resetsAt + 5000 }, { id: 'q_next' }]
  await reprise.until(pane, { queue: { prompts } })
  lift()
  return limit.resetsAt
}

async function expectContinued(reprise: Reprise, pane: string, model: MockModel, resetsAt: number) {
  await expect
    .poll(() => model.conversationFor('remember otter'), { timeout: 120_000 })
    .toMatch(new RegExp(`remember walrus.*${CONTINUE}.*remember otter`, 's'))
  await reprise.until(pane, { status: 'idle', queue: null })
  const turns = await reprise.call('pane.turns', { pane })
  expect(turns.map(({ outcome }) => outcome)).toEqual(['failed', 'finished', 'finished'])
  expect(turns[1].at).toBeGreaterThan(resetsAt)
}

for (const name of Object.keys(ANSWERABLE)) {
  test(`a failed turn of ${name} gives the provider's words @long`, async ({
    reprise,
    machine,
  }) => {
    await reprise.start()
    const { pane } = await Asker.open(reprise, name)
    // Claude Code tries again, also with other models.
    for (let tries = 0; tries < 20; tries++) machine.model.fail('FAIL')
    await reprise.enter(pane, 'FAIL')
    expect(await failureOf(reprise, pane, 1)).toEqual({
      message: expect.stringMatching(/^[^{}]*The mock model refused\.$/),
    })
  })
}

test("Claude Code's plan limit is read in the zone that it names, and no Continue follows unasked @long", async ({
  reprise,
  machine,
}) => {
  await reprise.start()
  const pane = await openClaudeOnPlan(reprise)
  const resetsAt = inDays(3)
  machine.model.limit({ kind: 'plan', resetsAt })
  await reprise.prompt(pane, 'remember walrus')
  expect(await failureOf(reprise, pane, 1)).toEqual({
    message: expect.stringMatching(/^You've hit your .* \(Asia\/Kolkata\)/),
    limit: { resetsAt: resetsAt - (resetsAt % MINUTE_MS) },
  })
  expect((await reprise.pane(pane)).queue).toBeNull()
})

test('Claude Code on an API key hits a limit with no time @long', async ({ reprise, machine }) => {
  await reprise.start()
  const { pane } = await Asker.open(reprise, 'claude')
  machine.model.limit({ kind: 'rate', resetsAt: inDays(1) })
  await reprise.enter(pane, 'remember walrus')
  expect(await failureOf(reprise, pane, 1)).toMatchObject({ limit: { resetsAt: null } })
})

test("Hermes's limits have the provider's time, from its body or its header @long", async ({
  reprise,
  machine,
}) => {
  machine.hermesProfile('default', { agent: { api_max_retries: 1 } })
  await reprise.start()
  await reprise.json('hooks', 'install', 'hermes')
  const pane = await reprise.open(['hermes', '--tui'])
  for (const [at, kind] of (['plan', 'rate'] as const).entries()) {
    const resetsAt = inDays(at + 1)
    machine.model.limit({ kind, resetsAt })
    await reprise.prompt(pane, 'remember walrus')
    const { message, limit } = await failureOf(reprise, pane, at + 1)
    expect(message).toMatch(/^(The usage limit has been reached|Rate limit reached)/)
    expect(Math.abs(limit.resetsAt - resetsAt)).toBeLessThan(MINUTE_MS)
  }
})

test('a turn that hit a limit is continued at the reset, across a reboot, and the queue follows @long', async ({
  reprise,
  machine: { model },
}) => {
  test.slow()
  reprise.writeSettings({ continueAfterLimit: true })
  await reprise.start()
  const pane = await reprise.open(['codex'])
  const resetsAt = await hitLimit(reprise, pane, model)
  await reprise.reboot()
  expect(model.requestFor(CONTINUE)).toBeUndefined()
  await expectContinued(reprise, pane, model, resetsAt)
})

test('a remote continues after a limit by its own setting, also across its reboot @long', async ({
  reprise,
  remote,
}) => {
  test.slow()
  await reprise.start()
  const box = new RemoteDriver(reprise, remote)
  await box.add()
  const { settingsFile } = await box.there('host status')
  await remote.run(`echo '{"continueAfterLimit": true}' > '${settingsFile}'`)
  const pane = await box.open(['codex'])
  const resetsAt = await hitLimit(reprise, pane, remote.machine.model)
  await remote.powerOff()
  await remote.powerOn()
  await expectContinued(reprise, pane, remote.machine.model, resetsAt)
})

test('a Continue that is dropped stays dropped, and one that a later turn makes needless goes @long', async ({
  reprise,
  machine: { model },
}) => {
  reprise.writeSettings({ continueAfterLimit: true })
  await reprise.start()
  const pane = await reprise.open(['codex'])
  const { lift } = model.limit({ kind: 'plan', resetsAt: inDays(1) })
  const queued = { queue: { prompts: [{ purpose: 'continue' }] } }
  await reprise.prompt(pane, 'remember walrus')
  await reprise.until(pane, queued)
  await reprise.call('queue.drop', { pane })
  await reprise.reboot()
  await reprise.untilRestore(pane, 'confirmed')
  expect((await reprise.untilReady(pane)).queue).toBeNull()

  await reprise.prompt(pane, 'remember otter')
  await reprise.until(pane, queued)
  lift()
  await reprise.remember(pane, 'heron')
  expect((await reprise.pane(pane)).queue).toBeNull()
  expect(model.requestFor(CONTINUE)).toBeUndefined()
})
