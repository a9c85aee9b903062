// What History cannot read is counted and named, and what has no turn is not.
import { appendFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { claude } from '../../../agents/claude/descriptor'
import { put } from '../../../agents/test-support'
import { claudeLines, scratchStores, uuid } from './test-support/stores'

const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('')
const rollout = (number) =>
  `.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-${uuid(number)}.jsonl`

/** For each agent: where a transcript goes, and one with no turn. */
const STORES = {
  claude: [(n) => `.claude/projects/-app/${uuid(n)}.jsonl`, { type: 'summary', leafUuid: 'a' }],
  codex: [rollout, { type: 'session_meta', payload: { id: uuid(1) } }],
  gemini: [(n) => `.gemini/tmp/app/chats/session-${n}.jsonl`, { sessionId: uuid(1) }],
  qwen: [(n) => `.qwen/projects/-app/chats/${uuid(n)}.jsonl`, { type: 'system' }],
  kimi: [
    (n) => `.kimi-code/sessions/wd_app/session_${uuid(n)}/agents/main/wire.jsonl`,
    { type: 'metadata' },
  ],
  copilot: [(n) => `.copilot/session-state/${uuid(n)}/events.jsonl`, { type: 'session.start' }],
  droid: [(n) => `.factory/sessions/-app/${uuid(n)}.jsonl`, { type: 'session_start' }],
  pi: [
    (n) => `.pi/agent/sessions/--app--/2026-01-02T03-04-05-000Z_${uuid(n)}.jsonl`,
    { type: 'session' },
  ],
}

test.each(Object.entries(STORES))(
  "%s's files that are not understood are named",
  (agent, [pathOf, turnless]) => {
    const { home, list } = scratchStores()
    const file = (number, content) => put(join(home, pathOf(number)), content)
    file(1, lines(turnless))
    file(2, '')
    const strangers = [
      file(3, lines({ speaker: 'me', words: 'hello' })),
      file(4, 'not JSON\n'),
      file(5, '\0'.repeat(100)),
      file(6, lines(turnless, { type: 'said', body: { role: 'assistant', text: 'hello' } })),
    ]
    const { unknown, sessions, problems } = list()
    expect([sessions, problems, unknown.count]).toEqual([[], [], strangers.length])
    expect(unknown.files).toEqual(
      expect.arrayContaining(strangers.map((path) => ({ agent, path }))),
    )
    expect(list({ agent: 'hermes' }).unknown.count).toBe(0)
    for (const path of strangers) rmSync(path)
    expect(list().unknown.count).toBe(0)
  },
)

test("files of other layouts are named, and agents' side files are not", () => {
  const { home, list } = scratchStores()
  const named = [
    `.claude/projects/-app/${uuid(1)}.jsonl.gz`,
    `.codex/sessions/rollout-2025-04-20-${uuid(1)}.json`,
    `.copilot/history-session-state/session_${uuid(1)}_1.json`,
    `.copilot/session-state/${uuid(1)}.jsonl`,
    '.factory/sessions/-app/old.json',
    `.kimi-code/sessions/wd_app/session_${uuid(1)}/wire.jsonl`,
    '.qwen/tmp/abc/chats/session-1.json',
  ]
  const others = [
    '.claude/projects/-app/sessions-index.json',
    '.claude/projects/-app/.DS_Store',
    `${rollout(1)}.tmp`,
    `.factory/sessions/-app/${uuid(1)}.settings.json`,
    `.qwen/projects/-app/chats/${uuid(1)}.runtime.json`,
  ]
  for (const path of [...named, ...others]) put(join(home, path), '{}')
  const paths = list().unknown.files.map(({ path }) => path)
  expect(paths.sort()).toEqual(named.map((path) => join(home, path)))
})

test('damaged lines are counted, also those that come later', () => {
  const { claude, list } = scratchStores()
  const file = claude(1, ['hello'])
  expect(list().sessions[0].damagedLines).toBeUndefined()
  for (const count of [1, 2]) {
    appendFileSync(file, `{"type":"us\n${claudeLines(['more'])}`)
    expect(list().sessions).toMatchObject([{ title: 'hello', damagedLines: count }])
  }
})

test('a compressed transcript that breaks off is said to be cut, and not to lack one line', () => {
  const { home, list } = scratchStores()
  const item = { type: 'UserMessage', content: [{ type: 'text', text: 'hello '.repeat(1000) }] }
  const prompts = Array(40).fill({ type: 'event_msg', payload: { type: 'item_completed', item } })
  const packed = zstdCompressSync(lines(STORES.codex[1], ...prompts))
  put(join(home, `${rollout(1)}.zst`), packed.subarray(0, -4))
  const { sessions, problems } = list()
  expect(sessions.map(({ isCut, damagedLines }) => [isCut, damagedLines])).toEqual([
    [true, undefined],
  ])
  expect(problems).toEqual([expect.stringContaining(`${uuid(1)} is cut short`)])
  expect(list({ named: uuid(2) }).problems).toEqual([])
})

test('a file that is not understood, or a link to nothing, is named when its id is asked for', () => {
  const { claudeFile, home, list } = scratchStores()
  put(claudeFile(1), 'not JSON\n')
  symlinkSync(join(home, 'gone'), claudeFile(2))
  expect(list()).toMatchObject({ problems: [], unknown: { count: 2 } })
  for (const number of [1, 2])
    expect(list({ named: uuid(number) }).problems).toEqual([
      expect.stringContaining(claudeFile(number)),
    ])
})

test('a command is found, but is no title, no turn, and by itself no session', () => {
  const { claude: write, home, titles } = scratchStores()
  const command = '<command-name>/model</command-name><command-args>largest</command-args>'
  write(1, [command])
  write(2, [command, '', '<bash-input>make lemurs</bash-input>', '', 'Fix it'])
  for (const query of ['', 'largest', 'lemurs']) expect(titles({ query })).toEqual(['Fix it'])
  const steps = claude.keeping.readAfter({ id: uuid(2), store: join(home, '.claude') }, null)
  expect(steps.flatMap(({ entries }) => entries)).toEqual([{ role: 'user', text: 'Fix it' }])
})

test('a session with no prompt is named by its first shell command', () => {
  const { claude: write, titles } = scratchStores()
  write(1, ['<bash-input>make lemurs</bash-input>', '', '<bash-input>ls</bash-input>'])
  expect(titles()).toEqual(['!make lemurs'])
})

test("an early Claude Code's subagents and a workflow's fold under their session, and are copied with it", () => {
  const { claude: write, home, list } = scratchStores()
  const [store, copy] = [join(home, '.claude'), join(home, 'copy')]
  const subagent = (path, content) =>
    put(
      join(store, 'projects/-work-app', path),
      lines({ type: 'user', sessionId: uuid(1), message: { content } }),
    )
  write(1, ['Fix it'])
  subagent('agent-a1.jsonl', 'Look around')
  subagent('agent-a2.jsonl', 'Warmup')
  subagent(`${uuid(1)}/subagents/workflows/run/agent-a3.jsonl`, 'Review')
  const { sessions, unknown } = list()
  expect([sessions.length, unknown.count]).toEqual([1, 0])
  expect(sessions[0].children.map(({ title }) => title).sort()).toEqual(['Look around', 'Review'])
  claude.history.copy({ id: uuid(1), store }, copy)
  expect(claude.history.scan(copy).sessions).toHaveLength(3)
})
