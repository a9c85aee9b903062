// Properties of every agent's hook reader, over seeded changes to a payload that claims a session.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { AGENTS } from './registry'
import { resumeRequest } from './test-support'

const RUNS = { seed: 20_261_229, numRuns: 500 }
const UUID = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'
const PROMPT = { hook_event_name: 'UserPromptSubmit', session_id: UUID, prompt: 'hello' }

/** For each agent: the payload, the field with the id, and the field that marks a subagent. */
const CLAIMS = {
  amp: [{ event: 'prompt', id: `T-${UUID}` }, 'id'],
  claude: [PROMPT, 'session_id', 'agent_id'],
  codex: [{ ...PROMPT, transcript_path: '/home/user/none.jsonl' }, 'session_id', 'agent_id'],
  copilot: [PROMPT, 'session_id', 'agent_id'],
  cursor: [
    { hook_event_name: 'beforeSubmitPrompt', conversation_id: UUID },
    'conversation_id',
    'is_background_agent',
  ],
  droid: [PROMPT, 'session_id', 'calling_session_id'],
  dsh: [{ event: 'prompt', id: UUID, store: '/home/user/.dsh' }, 'id'],
  gemini: [{ ...PROMPT, hook_event_name: 'BeforeAgent' }, 'session_id'],
  grok: [
    { ...PROMPT, hookEventName: 'user_prompt_submit', sessionId: UUID },
    'sessionId',
    'subagentType',
  ],
  hermes: [
    { event: 'prompt', session_id: '20261225_055828_a9ec38', home: '/home/user/.hermes' },
    'session_id',
  ],
  kilo: [{ id: 'ses_1a', directory: '/work', status: 'idle', hadTurn: true, env: {} }, 'id'],
  kimi: [{ ...PROMPT, session_id: `session_${UUID}` }, 'session_id'],
  kiro: [PROMPT, 'session_id'],
  letta: [{ event: 'turn_start', id: 'local-conv-1', store: '/home/user/store' }, 'id'],
  omp: [{ event: 'prompt', id: UUID, file: '/home/user/a.jsonl' }, 'id'],
  opencode: [{ id: 'ses_1a', directory: '/work', status: 'idle', hadTurn: true, env: {} }, 'id'],
  pi: [{ event: 'before_agent_start', id: UUID, file: '/home/user/a.jsonl' }, 'id'],
  qwen: [PROMPT, 'session_id', 'agent_id'],
}

const DETAILS = `background_tasks cwd decision idle notification_type permission_mode prompt reason
  session_title source submitted_prompt title tool_name workspace_roots worktree`.split(/\s+/)
const EVENTS = `AfterAgent Notification PostToolUse SessionEnd SessionStart Stop UserPromptSubmit
  agent_start idle opened session_start sessionStart start stop`.split(/\s+/)
const INHERITED = ['__proto__', 'constructor', 'toString']

const value = fc.oneof(
  fc.constantFrom('', 'clear', 'resume', 'permission_prompt', ...INHERITED),
  fc.jsonValue({ maxDepth: 1 }),
)
const details = fc.dictionary(fc.constantFrom(...DETAILS), value)
const named = (event) => ({ hook_event_name: event, event })
const anyEvent = fc.option(fc.constantFrom(...EVENTS).map(named), { freq: 2 })

test('every agent that can be resumed has a payload here', () => {
  const resumable = Object.keys(AGENTS).filter((id) => !AGENTS[id].notResumable)
  expect(Object.keys(CLAIMS)).toEqual(resumable.sort())
})

describe.each(Object.entries(CLAIMS))('%s', (name, [claim, idField, subagentField]) => {
  const agent = AGENTS[name]
  const id = claim[idField]
  const check = (...parts) => fc.assert(fc.property(...parts), RUNS)

  test('odd details never cost a session its status', () => {
    expect(agent.readEvent(claim)).toMatchObject({ claim: expect.any(String), session: { id } })
    check(details, (more) => {
      const { session, status } = agent.readEvent(claim)
      expect(agent.readEvent({ ...claim, ...more })).toMatchObject({
        session,
        ...(status && { status }),
      })
    })
  })

  test('whatever is sent, an event names the session in the payload, and that can be resumed', () => {
    const fields = fc.dictionary(fc.constantFrom(...Object.keys(claim)), value, { maxKeys: 1 })
    check(details, anyEvent, fields, (more, event, changed) => {
      const payload = { ...claim, ...more, ...event, ...changed }
      const session = agent.readEvent(payload)?.session
      if (!session) return
      expect(session.id).toBe(payload[idField])
      const { args } = agent.resume(resumeRequest('', { id: session.id, store: null }))
      expect(agent.requestedSession(args)).toBe(session.id)
    })
  })

  test('an id that could read as a flag or a path says nothing', () => {
    const unsafe = fc.constantFrom(`-${id}`, `../${id}`, `${id}/..`, `${id} x`, '', null, 7, [id])
    check(details, anyEvent, unsafe, (more, event, badId) => {
      expect(agent.readEvent({ ...claim, ...more, ...event, [idField]: badId })).toBeNull()
    })
  })

  test('JSON that is no payload says nothing', () => {
    check(fc.jsonValue(), (json) => {
      expect(agent.readEvent(json)).toBeNull()
    })
  })

  if (claim.event ?? claim.hook_event_name)
    test.each(['Unknown', ...INHERITED])('an event named %s says nothing', (event) => {
      expect(agent.readEvent({ ...claim, ...named(event) })).toBeNull()
    })

  if (subagentField)
    test("a subagent's payload says nothing", () => {
      check(details, anyEvent, (more, event) => {
        expect(agent.readEvent({ ...claim, ...more, ...event, [subagentField]: UUID })).toBeNull()
      })
    })
})
