// Each agent's recorded session arrives in another store, for another folder.
import { mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { Environment } from '../../../agents/descriptor'
import type { LocatedSession } from '../../../agents/history-contract'
import { filesUnder } from '../../../agents/kit/copy-files'
import { readDatabase } from '../../../agents/kit/sqlite'
import { requireAgent, whyUnmovable } from '../../../agents/lookup'
import { put, scratchFolder } from '../../../agents/test-support'
import { OpenCodeWriter } from '../../../agents/test-support/opencode-writer'
import { recordedStore } from '../../../agents/test-support/recorded-stores'
import { installSession, lacksOf } from './install-session'

const NOTE = 'The folder has changed.'
const WITH_FILES = ['pi', 'omp', 'qwen', 'gemini', 'copilot', 'grok', 'kimi', 'letta'] as const

/** A machine on which the agent has never run. */
function machineFor(agent: string, variables: Environment = {}) {
  const home = scratchFolder()
  const launchIn = (folder: string) => {
    const cwd = join(home, folder)
    mkdirSync(cwd, { recursive: true })
    return { program: [agent], args: [], cwd, env: { HOME: home, ...variables } }
  }
  const descriptor = requireAgent(agent)
  const store = descriptor.storeOf(launchIn('work'))
  return {
    ...{ home, store, descriptor },
    lacks: (provider: string | null = null) =>
      lacksOf({ agent, invocation: launchIn('work'), store, provider }).map((lack) => lack.message),
    find: (id: string, folder: string) =>
      descriptor.findSession({ id, store }, launchIn(folder).env, join(home, folder)),
    take: (from: LocatedSession, folder: string, markWhenLeft: string | null = null) =>
      installSession({
        key: { agent, store, id: from.id },
        ...{ shelf: scratchFolder(), arrived: from.store, scratch: join(home, 'scratch') },
        ...{ invocation: launchIn(folder), marks: [], markWhenLeft, note: NOTE },
      }),
  }
}

const filesWith = (text: string, store: string) =>
  filesUnder([store]).filter((file) => readFileSync(file, 'utf8').includes(text))

describe.each(WITH_FILES)('%s', (agent) => {
  test('a session that comes twice, to two folders, is there once, with a note that is no prompt', async () => {
    const { session } = recordedStore(agent)
    const { take, find, store, descriptor } = machineFor(agent)
    const prompts = (place: LocatedSession) =>
      descriptor.keeping
        ?.readAfter(place, null)
        .flatMap(({ entries = [] }) => entries.filter(({ role }) => role === 'user'))
    const { mark } = await take(session, 'first')
    expect(await take(session, 'Second one', mark)).toMatchObject({ otherLine: null })
    expect(await find(session.id, 'Second one')).toMatchObject({ kind: 'found' })
    expect(filesWith(NOTE, store)).toHaveLength(1)
    expect(prompts({ id: session.id, store })).toEqual(prompts(session))
  })

  test('a machine with no sign-in is noticed', () => {
    const key = { GEMINI_API_KEY: 'k', GH_TOKEN: 'k', XAI_API_KEY: 'k', KIMI_API_KEY: 'k' }
    expect(machineFor(agent).lacks().join()).toContain('signed in')
    expect(machineFor(agent, key).lacks().join()).not.toContain('signed in')
  })
})

test.each(['pi', 'omp'] as const)(
  '%s gets its session in the folder that the user chose',
  async (agent) => {
    const flat = scratchFolder()
    const { session } = recordedStore(agent)
    const { take, find } = machineFor(agent, { PI_CODING_AGENT_SESSION_DIR: flat })
    await take(session, 'work')
    expect(filesWith(NOTE, flat).map(dirname)).toEqual([flat])
    expect(await find(session.id, 'work')).toMatchObject({ kind: 'found' })
  },
)

test("Gemini CLI's chat keeps out of another folder's project of the same name", async () => {
  const { take, store } = machineFor('gemini')
  put(join(store, 'tmp/work/.project_root'), '/elsewhere/work')
  put(join(store, 'projects.json'), JSON.stringify({ projects: { '/third/work': 'work-1' } }))
  await take(recordedStore('gemini').session, 'work')
  expect(filesWith(NOTE, store).map(dirname)).toEqual([join(store, 'tmp/work-2/chats')])
})

test('another Letta conversation with the same number is left as it is', async () => {
  const { session, file } = recordedStore('letta')
  const { take, store } = machineFor('letta')
  await take(session, 'work')
  const [theirs = ''] = filesWith(NOTE, store)
  const before = readFileSync(theirs, 'utf8')
  put(file, readFileSync(file, 'utf8').replace('2026-12-29T17:10:44', '2026-12-30T09:00:00'))
  await expect(take(session, 'work')).rejects.toThrow('another conversation')
  expect(readFileSync(theirs, 'utf8')).toBe(before)
})

describe.each(['opencode', 'kilo'] as const)('%s', (agent) => {
  test('subagents move too, and the note comes before what an undo took back', async () => {
    const writer = new OpenCodeWriter(true, agent)
    writer.turn('walrus')
    writer.delegate('look')
    writer.turn('heron')
    writer.undo()
    const { take, store, home } = machineFor(agent)
    await take(writer, 'work')
    const column = (query: string) =>
      readDatabase(join(store, `${agent}.db`), (database) => database.prepare(query).pluck().all())
    expect(column('SELECT directory FROM session')).toEqual([1, 2].map(() => join(home, 'work')))
    const prompts = `SELECT part.data ->> 'text' FROM part JOIN message ON message.id = message_id
      WHERE message.session_id = '${writer.id}' AND message.data ->> 'role' = 'user' ORDER BY message.id`
    expect(column(prompts)).toEqual(['walrus', expect.stringContaining(NOTE), 'heron'])
  })

  test("a missing provider is noticed, and one that is set up, or the agent's own, is not", () => {
    const { lacks, store } = machineFor(agent, { OPENAI_API_KEY: 'k' })
    put(join(store, 'auth.json'), '{"groq": {}}')
    expect(lacks('anthropic').join()).toContain('"anthropic"')
    expect(['openai', 'groq', agent].flatMap(lacks)).toEqual([])
  })
})

test.each(['kiro', 'dsh', 'droid', 'cursor', 'amp', 'command-code'])('%s is refused', (agent) => {
  const descriptor = requireAgent(agent)
  expect(whyUnmovable(descriptor)).toContain(descriptor.name)
})
