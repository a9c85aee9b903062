// Generated stores, in the shapes that the agents write. Words are made up, and follow Zipf's law.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from '../../e2e/support/files'
import { checkout, node22, runProgram } from '../../e2e/support/reprise'
import { seeded } from './figures'

const VOCABULARY = 60_000
const SYLLABLES = [...'bcdfghklmnprstvwz'].flatMap((first) =>
  [...'aeiou'].map((second) => first + second),
)
const POOL_LENGTH = 24e6

/** Rank 1 is the commonest. */
export function wordOfRank(rank: number): string {
  const random = seeded(rank * 2_654_435_761)
  random()
  const length = 1 + Math.floor(Math.log10(rank) * 0.6 + random())
  return Array.from({ length }, () => SYLLABLES[Math.floor(random() * SYLLABLES.length)]).join('')
}

function makePool(random: () => number): string {
  const words = Array.from({ length: VOCABULARY }, (_, at) => wordOfRank(at + 1))
  const word = () => words[Math.floor(VOCABULARY ** random()) - 1]
  const capital = (text: string) => text[0].toUpperCase() + text.slice(1)
  const forms = [
    () => `\`${word()}${capital(word())}()\``,
    () => `src/${word()}/${word()}.ts`,
    () => `${word()}_${word()},`,
    () => `${word()}.\n`,
    () => `${word()}, ${word()}.`,
  ]
  const parts: string[] = []
  for (let length = 0; length < POOL_LENGTH; length += parts.at(-1).length + 1)
    parts.push((forms[Math.floor(random() * 40)] ?? word)())
  return parts.join(' ')
}

export type Turn = { prompt: string; result: string; answer: string; at: number }

const lines = (values: object[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('')

export function claudeLines(turns: Turn[], cwd: string, sessionId: string): string {
  return lines(
    turns.flatMap(({ prompt, result, answer, at }) =>
      [
        ['user', prompt],
        ['assistant', [{ type: 'tool_use', name: 'Read', input: { file_path: 'src/a.ts' } }]],
        ['user', [{ type: 'tool_result', content: result }]],
        ['assistant', [{ type: 'text', text: answer }]],
      ].map(([type, content]) => ({
        type,
        message: { role: type, content },
        timestamp: new Date(at),
        cwd,
        sessionId,
      })),
    ),
  )
}

export function codexLines(turns: Turn[]): string {
  const said = (type: string, text: string) => ({
    type: 'event_msg',
    payload: { type: 'item_completed', item: { type, content: [{ type: 'text', text }] } },
  })
  return lines(
    turns.flatMap(({ prompt, result, answer, at }) =>
      [
        said('UserMessage', prompt),
        {
          type: 'response_item',
          payload: { type: 'function_call', name: 'shell', arguments: '{}' },
        },
        { type: 'response_item', payload: { type: 'function_call_output', output: result } },
        said('AgentMessage', answer),
      ].map((line) => ({ timestamp: new Date(at), ...line })),
    ),
  )
}

export function hermesMessages(turns: Turn[], id: string): string {
  const rows = turns.flatMap(({ prompt, result, answer, at }) =>
    [
      ['user', prompt],
      ['tool', result],
      ['assistant', answer],
    ].map(([role, text]) => `('${id}', '${role}', '${text}', ${at / 1000})`),
  )
  return `INSERT INTO messages (session_id, role, content, timestamp) VALUES ${rows};
    UPDATE sessions SET message_count = message_count + ${rows.length} WHERE id = '${id}';`
}

function hermesRows(turns: Turn[], cwd: string, id: string): string {
  return `INSERT INTO sessions (id, source, started_at, cwd) VALUES ('${id}', 'cli', ${turns[0].at / 1000}, '${cwd}');
    ${hermesMessages(turns, id)}`
}

export async function runInHermesStore(home: string, sql: string): Promise<void> {
  // The runner's own Node may be too old for SQLite.
  const script = 'new (require("better-sqlite3"))(process.argv[1]).exec(fs.readFileSync(0, "utf8"))'
  const { status, stderr } = await runProgram(
    [node22, '-e', script, join(home, '.hermes/state.db')],
    { cwd: checkout, input: sql },
  )
  if (status !== 0) throw new Error(stderr)
}

/** About 200 KB a session, a fifth of it prompts and answers. Six in ten are Claude Code's, three Codex's. */
export async function generateSessions(home: string, count: number): Promise<void> {
  const random = seeded(1)
  const pool = makePool(random)
  const text = (mean: number) => {
    const start = Math.floor(random() * (pool.length - 2 * mean))
    return pool.slice(start, start + 20 + Math.floor(random() * 2 * mean))
  }
  const statements = [
    readFileSync(join(checkout, 'src/main/agents/hermes/fixtures/schema.sql'), 'utf8'),
    'CREATE INDEX IF NOT EXISTS idx_messages_session ON messages (session_id, timestamp); BEGIN;',
  ]
  for (let number = 0; number < count; number++) {
    const start = Date.now() - (count - number + 10) * 3_000_000
    const length = 1 + Math.floor(-Math.log(1 - random()) * 23)
    const turns = Array.from({ length }, (_, turn) => ({
      prompt: text(250),
      result: text(6200),
      answer: text(1400),
      at: start + turn * 60_000,
    }))
    const id = `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`
    const project = `project${number % 97}`
    const cwd = `/work/${project}`
    if (number % 10 < 6)
      writeFile(
        join(home, `.claude/projects/-work-${project}/${id}.jsonl`),
        claudeLines(turns, cwd, id),
      )
    else if (number % 10 < 9)
      writeFile(
        join(home, `.codex/sessions/2026/01/${10 + (number % 19)}/rollout-2026-${id}.jsonl`),
        lines([{ type: 'session_meta', payload: { id, cwd } }]) + codexLines(turns),
      )
    else
      statements.push(hermesRows(turns, cwd, `20260101_000000_${String(number).padStart(6, '0')}`))
  }
  await runInHermesStore(home, `${statements.join('\n')} COMMIT;`)
}
