// Stores of JSON Lines transcripts, laid out from the agents' own recordings.
import { join } from 'node:path'
import type { AgentId } from '../../../shared/protocol/agents'
import type { LocatedSession } from '../history-contract'
import { fixture, put, scratchFolder } from '.'

export const CODEX_ID = '01a2abc0-4eea-7133-bf8f-b47e49cd6642'
const KIMI_ID = fixture('kimi', 'session-id.txt').trim()
const LETTA_ID = fixture('letta', 'session-id.txt').trim()
const base64 = (text: string): string => Buffer.from(text).toString('base64url')
const LETTA_FOLDER = `conversations/${base64(`default:${LETTA_ID}`)}`
export const rolloutOf = (id: string): string =>
  `sessions/2026/12/25/rollout-2026-12-25T05-50-36-${id}.jsonl`

/** For each agent: a session's id, then its transcript and side files, as paths and fixtures. */
const STORES: Record<string, [string, ...[path: string, recording: string][]]> = {
  claude: ['1ca70f09-87eb-446a-9195-19fdc4b6aa53', ['projects/-work/ID.jsonl', 'transcript.jsonl']],
  codex: [CODEX_ID, [rolloutOf('ID'), 'transcript.jsonl']],
  copilot: [
    'd55fe307-b85d-4e11-a94c-d31abd3f43f1',
    ['session-state/ID/events.jsonl', 'events.jsonl'],
    ['session-state/ID/workspace.yaml', 'workspace.yaml'],
  ],
  droid: [
    JSON.parse(fixture('droid', 'hooks.json'))[0].session_id,
    ['sessions/-work/ID.jsonl', 'transcript.jsonl'],
  ],
  gemini: [
    '7cbbce1c-73a8-48ed-ad1b-f58521ab466a',
    ['tmp/work/chats/session-2026-12-25T08-54-7cbbce1c.jsonl', 'chat.jsonl'],
  ],
  grok: [
    '01a2c2cf-d425-7a80-81fe-4300bb8ced22',
    ['sessions/%2Fwork/ID/updates.jsonl', 'updates.jsonl'],
    ['sessions/%2Fwork/ID/chat_history.jsonl', 'chat.jsonl'],
    ['sessions/%2Fwork/ID/summary.json', 'summary.jsonl'],
  ],
  kimi: [
    KIMI_ID,
    ['sessions/wd_work/ID/agents/main/wire.jsonl', 'main.jsonl'],
    ['sessions/wd_work/ID/state.json', 'state.jsonl'],
  ],
  letta: [
    LETTA_ID,
    [`${LETTA_FOLDER}/messages.jsonl`, 'messages.jsonl'],
    [`${LETTA_FOLDER}/conversation.json`, 'conversation.jsonl'],
    [`${LETTA_FOLDER}/manifest.json`, 'manifest.jsonl'],
    [`agents/${base64(LETTA_ID)}.json`, 'agent.jsonl'],
  ],
  omp: [
    '01a2c2c0-7a5f-73b6-b0a1-d4a268315413',
    ['sessions/-work/2026-12-29T17-02-03-871Z_ID.jsonl', 'session.jsonl'],
  ],
  pi: [
    '01a2ac67-e111-73f4-ad54-5ccadb47f011',
    ['sessions/--work--/2026-12-25T08-53-38-707Z_ID.jsonl', 'session.jsonl'],
  ],
  qwen: [
    '6665eebf-40c6-4342-9383-91d9259f0945',
    ['projects/-work/chats/ID.jsonl', 'transcript.jsonl'],
  ],
}

export const RECORDED_AGENTS = Object.keys(STORES)

/** A new store with one session. `file` is its transcript. */
export function recordedStore(agent: AgentId): { session: LocatedSession; file: string } {
  const [id = '', ...files] = STORES[agent] ?? []
  const store = scratchFolder()
  const [file = ''] = files.map(([path, recording]) =>
    put(join(store, path.replace('ID', id)), fixture(agent, recording)),
  )
  return { session: { id, store }, file }
}
