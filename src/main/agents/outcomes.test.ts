// Each `endings.jsonl` is a real agent's log of turns that ended in different ways, less the lines
// and fields that say nothing of an ending.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { AGENTS } from './registry'
import { DAMAGE, fixture, put, scratchFolder } from './test-support'

const ID = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'
const at = (time: string): number => Date.parse(`2026-12-29T10:${time}Z`)

/** Where the log goes, and for each turn when its prompt's hook came and what the log shows. */
const LOGS = {
  claude: {
    file: `projects/-work/${ID}.jsonl`,
    // The first Esc came before any answer, and left no line.
    turns: {
      '55:50.845': null,
      '55:59.210': null,
      '56:05.256': 'interrupted',
      '58:36.041': 'failed',
      // The last prompt was typed during the turn before it.
      '58:40.511': 'finished',
      '58:41.057': null,
    },
  },
  codex: {
    file: `sessions/2026/12/29/rollout-2026-12-29T10-55-51-${ID}.jsonl`,
    turns: { '55:52.151': 'finished', '55:54.376': 'failed', '55:59.905': 'interrupted' },
  },
  gemini: {
    file: `tmp/work/chats/session-2026-12-29T10-56-${ID.slice(0, 8)}.jsonl`,
    turns: {
      '57:01.402': null,
      '57:06.116': 'failed',
      '57:11.679': 'interrupted',
      '57:18.142': 'interrupted',
    },
  },
  qwen: {
    file: `projects/-work/chats/${ID}.jsonl`,
    turns: {
      '57:08.500': 'finished',
      '57:21.472': 'failed',
      '57:27.418': 'interrupted',
      '57:35.045': 'interrupted',
    },
  },
  kimi: {
    file: `sessions/wd_work/${ID}/agents/main/wire.jsonl`,
    turns: { '56:54.333': 'finished', '56:58.872': 'failed', '57:04.314': 'interrupted' },
  },
  copilot: {
    file: `session-state/${ID}/events.jsonl`,
    turns: {
      '57:03.560': null,
      '57:10.488': 'failed',
      '57:16.511': null,
      '57:26.326': 'interrupted',
    },
  },
}

function sessionWith(agent: string, log: string = fixture(agent, 'endings.jsonl')) {
  const store = scratchFolder()
  put(join(store, LOGS[agent].file), log)
  return { id: ID, store }
}

describe.each(Object.entries(LOGS))('%s', (agent, { turns }) => {
  const starts = Object.keys(turns).map(at)
  const outcomesIn = (session) =>
    starts.map((startedAt, index) =>
      AGENTS[agent].observeOutcome(
        session,
        {},
        { startedAt, nextStartedAt: starts[index + 1] ?? null },
      ),
    )

  test('each turn has its own ending, also in a damaged log', () => {
    const log = fixture(agent, 'endings.jsonl')
    for (const text of [log, ...Object.values(DAMAGE).map((damage) => damage(log))])
      expect(outcomesIn(sessionWith(agent, text))).toEqual(Object.values(turns))
  })

  test('a session with no log shows nothing', () => {
    expect(outcomesIn({ id: ID, store: scratchFolder() })).toEqual(starts.map(() => null))
  })
})

test("Kimi is idle once its own turn has ended, and not when a subagent's has", () => {
  const [prompt, end] = fixture('kimi', 'endings.jsonl').split('\n')
  const statusWith = (main: string, since: number) => {
    const session = sessionWith('kimi', main)
    put(join(session.store, LOGS.kimi.file.replace('main', 'agent-0')), `${prompt}\n${end}\n`)
    return AGENTS.kimi.observeStatus(session, {}, since)
  }
  expect(statusWith(`${prompt}\n`, at('56:54.333'))).toBeNull()
  expect(statusWith(`${prompt}\n${end}\n`, at('56:54.333'))).toBe('idle')
  // The next prompt's hook has come, and its line has not.
  expect(statusWith(`${prompt}\n${end}\n`, at('56:58.872'))).toBeNull()
})

test('a turn that Codex did not end before the next prompt was joined by that prompt', () => {
  const turn = { startedAt: at('55:51.000'), nextStartedAt: at('55:52.000') }
  const outcomeOf = (span) => AGENTS.codex.observeOutcome(sessionWith('codex'), {}, span)
  expect(outcomeOf(turn)).toBe('finished')
  expect(outcomeOf({ startedAt: at('56:05.000'), nextStartedAt: null })).toBe('interrupted')
})

test('Copilot is idle once a prompt has been taken back', () => {
  expect(AGENTS.copilot.observeStatus(sessionWith('copilot'), {}, at('58:40.374'))).toBe('idle')
})

test('a paste reaches the ledger without the tags that Claude Code puts around it', () => {
  const prompt = '\n\n<pasted_content id="1d57">\none\n$& two\n</pasted_content id="1d57">\n'
  const payload = { hook_event_name: 'UserPromptSubmit', session_id: ID, prompt }
  expect(AGENTS.claude.readEvent(payload)).toMatchObject({
    startsTurn: true,
    prompt: 'one\n$& two',
  })
})

test("Gemini CLI's prompt is without the files that it names", () => {
  const prompt = 'read @.env\n--- Content from referenced files ---\nContent from @.env:\nA=1'
  const event = AGENTS.gemini.readEvent({ hook_event_name: 'BeforeAgent', session_id: ID, prompt })
  expect(event.prompt).toBe('read @.env')
})

test("Qwen Code's prompt has a paste's text, not its placeholder", () => {
  const texts = { prompt: 'one\ntwo', submitted_prompt: '[Pasted Content 3255 chars]' }
  const payload = { hook_event_name: 'UserPromptSubmit', session_id: ID, ...texts }
  expect(AGENTS.qwen.readEvent(payload).prompt).toBe(texts.prompt)
})

test.each([
  ['hermes', { event: 'idle', session_id: '20261225_055828_a9ec38', home: '/home/user/.hermes' }],
  ['pi', { event: 'agent_settled', id: ID, file: '/home/user/a.jsonl' }],
  ['opencode', { id: 'ses_1a', directory: '/work', status: 'idle', hadTurn: true, env: {} }],
])("%s's plugin of 0.1.0 ends a turn, and names no outcome", (agent, payload) => {
  const event = AGENTS[agent].readEvent(payload)
  expect([event.status, event.outcome, event.startsTurn]).toEqual(['idle', undefined, undefined])
  expect(AGENTS[agent].readEvent({ ...payload, outcome: 'failed' }).outcome).toBe('failed')
})

test.each([
  ['completed', 'finished'],
  ['error', 'failed'],
  ['aborted', 'interrupted'],
  ['other', undefined],
])("Cursor's documented status %s is %s", (status, outcome) => {
  const event = AGENTS.cursor.readEvent({ hook_event_name: 'stop', conversation_id: ID, status })
  expect([event.status, event.outcome]).toEqual(['idle', outcome])
})
