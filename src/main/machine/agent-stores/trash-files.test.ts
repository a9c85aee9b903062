// Delete and undelete, for every agent that has History. Where an agent's own command removes a
// session, the test does what that command does; `e2e/history/undelete.spec.ts` runs the real ones.
import * as fs from 'node:fs'
import { join, relative } from 'node:path'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { ScratchCodex } from '../../agents/codex/test-support'
import { filesUnder } from '../../agents/kit/copy-files'
import { AGENTS } from '../../agents/registry'
import { fixture, invocation, put, scratchFolder } from '../../agents/test-support'
import { HermesWriter } from '../../agents/test-support/hermes-writer'
import { OpenCodeWriter } from '../../agents/test-support/opencode-writer'
import { listCopies, placeOf } from './copy-files'
import { keepSession } from './kept-copy'
import { emptyIntoStore, fillTrash } from './trash-files'

/** A store with a session and an unrelated one. */
interface Scene {
  id: string
  store: string
  /** Changes the session in one of the ways that its agent can. */
  go(move: number, bytes: Uint8Array): void
  remove(): unknown
  /** The files or rows of the whole store. */
  all(): unknown
  others(): unknown
}

function filesIn(folder: string, isWanted = (_path: string) => true): Record<string, string> {
  const paths = filesUnder([folder]).map((file) => relative(folder, file))
  const read = (path: string) => [path, fs.readFileSync(join(folder, path), 'latin1')]
  return Object.fromEntries(paths.filter(isWanted).map(read))
}

/** For each agent: an id, its recorded files with the transcript first, and its other files. */
const LAYOUTS: Record<string, [string, Record<string, string>, string[]]> = {
  claude: [
    '1ca70f09-87eb-446a-9195-19fdc4b6aa53',
    { 'projects/-work/ID.jsonl': 'transcript.jsonl' },
    ['projects/-work/ID/tool-results/a.txt', 'file-history/ID/b@v1', 'tasks/ID/1.json'],
  ],
  copilot: [
    'd55fe307-b85d-4e11-a94c-d31abd3f43f1',
    {
      'session-state/ID/events.jsonl': 'events.jsonl',
      'session-state/ID/workspace.yaml': 'workspace.yaml',
    },
    ['session-state/ID/plan.md', 'session-state/ID/checkpoints/index.md'],
  ],
  droid: [
    JSON.parse(fixture('droid', 'hooks.json'))[0].session_id,
    { 'sessions/-work/ID.jsonl': 'transcript.jsonl' },
    ['sessions/-work/ID.settings.json'],
  ],
  gemini: [
    '7cbbce1c-73a8-48ed-ad1b-f58521ab466a',
    { 'tmp/work/chats/session-2026-12-25T08-54-SHORT.jsonl': 'chat.jsonl' },
    ['tmp/work/tool-outputs/session-ID/a.txt', 'tmp/work/ID/plans/b.md'],
  ],
  grok: [
    '01a2c2cf-d425-7a80-81fe-4300bb8ced22',
    {
      'sessions/%2Fwork/ID/updates.jsonl': 'updates.jsonl',
      'sessions/%2Fwork/ID/chat_history.jsonl': 'chat.jsonl',
      'sessions/%2Fwork/ID/summary.json': 'summary.jsonl',
    },
    ['sessions/%2Fwork/ID/plan.json', 'sessions/%2Fwork/ID/compaction/INDEX.md'],
  ],
  kimi: [
    fixture('kimi', 'session-id.txt').trim(),
    {
      'sessions/wd_work/ID/agents/main/wire.jsonl': 'main.jsonl',
      'sessions/wd_work/ID/state.json': 'state.jsonl',
    },
    ['sessions/wd_work/ID/agents/main/blobs/a', 'sessions/wd_work/ID/logs/b.log'],
  ],
  letta: [
    fixture('letta', 'session-id.txt').trim(),
    {
      'conversations/KEY/messages.jsonl': 'messages.jsonl',
      'conversations/KEY/conversation.json': 'conversation.jsonl',
      'conversations/KEY/manifest.json': 'manifest.jsonl',
    },
    ['conversations/KEY/system-prompt.json'],
  ],
  omp: [
    '01a2c2c0-7a5f-73b6-b0a1-d4a268315413',
    { 'sessions/-work/2026-12-29T17-02-03-871Z_ID.jsonl': 'session.jsonl' },
    ['sessions/-work/2026-12-29T17-02-03-871Z_ID/0.bash.log'],
  ],
  pi: [
    '01a2ac67-e111-73f4-ad54-5ccadb47f011',
    { 'sessions/--work--/2026-12-25T08-53-38-707Z_ID.jsonl': 'session.jsonl' },
    [],
  ],
  qwen: [
    '6665eebf-40c6-4342-9383-91d9259f0945',
    { 'projects/-work/chats/ID.jsonl': 'transcript.jsonl' },
    ['todos/ID.json', 'plans/ID.md', 'file-history/ID/a@v1'],
  ],
}

function fileScene(agent): Scene & { transcript: string } {
  const [id, recorded, beside] = LAYOUTS[agent]
  const [store, otherId] = [scratchFolder(), id.replace(/[\da-f]{8}-/, 'ffffffff-')]
  const lettaKey = (of: string): string => Buffer.from(`default:${of}`).toString('base64url')
  const pathOf = (path: string, of: string): string =>
    join(
      store,
      path.replace('SHORT', of.slice(0, 8)).replace('ID', of).replace('KEY', lettaKey(of)),
    )
  const [[transcript]] = [id, otherId].map((of) =>
    Object.entries(recorded).map(([path, name]) =>
      put(pathOf(path, of), fixture(agent, name).replaceAll(id, of)),
    ),
  )
  for (const path of beside) put(pathOf(path, otherId), 'of the other session')
  const lines = fs.readFileSync(transcript, 'utf8').split(/(?<=\n)/)
  return {
    ...{ id, store, transcript },
    go(move, bytes) {
      const path = beside[move % (beside.length + 2)]
      if (path) put(pathOf(path, id), Buffer.from(bytes))
      else fs.appendFileSync(transcript, move % 3 ? lines.slice(-2).join('') : Buffer.from(bytes))
    },
    remove: () => AGENTS[agent].history.remove({ id, store }, [id], invocation('')),
    all: () => filesIn(store),
    others: () =>
      filesIn(store, (path) => path.includes('ffffffff') || path.includes(lettaKey(otherId))),
  }
}

function codexScene(): Scene {
  const codex = new ScratchCodex()
  const other = codex.start().say('one', 'two').rewind().say('three').name('Other')
  const thread = other.fork().say('own').name('Own')
  const family = [thread]
  const rollouts = (isWanted = (_path: string) => true) =>
    filesIn(join(codex.store, 'sessions'), isWanted)
  const titles = (): string[] =>
    fs.readFileSync(join(codex.store, 'session_index.jsonl'), 'utf8').split('\n')
  const rowOf = ({ id }) => codex.rows('state_5', 'threads').find((row) => row.id === id)
  return {
    ...thread.session,
    go(move) {
      if (move % 4 === 0) family.push(thread.spawn().say('aside'))
      else if (move % 4 === 1) thread.rewind(1 + (move % 5))
      thread.say(`word ${move}`)
    },
    remove: () => family.map((member) => member.delete()),
    all: () => [rollouts(), titles().sort(), rowOf(thread), rowOf(other)],
    others: () => [rollouts((path) => path.includes(other.id)), titles()[0], rowOf(other)],
  }
}

function rowScene(writer: HermesWriter | OpenCodeWriter): Scene {
  const isHermes = writer instanceof HermesWriter
  writer.turn('first')
  writer.turn('unrelated', writer.otherId)
  const table = isHermes ? 'sessions' : 'session'
  return {
    store: writer.store,
    get id() {
      return isHermes ? writer.tip : writer.id
    },
    go(move) {
      writer.turn(`word ${move}`)
      if (move % 5 === 0) writer.delegate(`goal ${move}`)
      if (move % 5 === 1) writer.undo()
      if (move % 5 === 2) isHermes ? writer.compress('with a successor') : writer.prune()
      if (move % 5 === 3) writer.turn(`unrelated ${move}`, writer.otherId)
    },
    remove() {
      const query = `SELECT id FROM ${table} WHERE id != ? ORDER BY id DESC`
      for (const id of writer.database.column<string>(query, writer.otherId)) writer.remove(id)
    },
    all: () => [writer.dump(), writer.dump('other'), writer.faults()],
    others: () => writer.dump('other'),
  }
}

const SCENES: Record<string, () => Scene> = {
  ...Object.fromEntries(Object.keys(LAYOUTS).map((agent) => [agent, () => fileScene(agent)])),
  codex: codexScene,
  hermes: () => rowScene(new HermesWriter()),
  kilo: () => rowScene(new OpenCodeWriter(true, 'kilo')),
  opencode: () => rowScene(new OpenCodeWriter()),
}

function stateFor(agent: string, scene: Scene) {
  const home = scratchFolder()
  const [shelf, keptShelf] = [join(home, 'trash'), join(home, 'kept')]
  const keyOf = (id = scene.id) => ({ agent, store: scene.store, id })
  const listed = () => AGENTS[agent].history.scan(scene.store).sessions
  let key = keyOf()
  return {
    ...{ shelf, keptShelf, listed },
    keptPlace: () => placeOf({ shelf: keptShelf, key }),
    keep: () =>
      keepSession({ shelf: keptShelf, key: keyOf(), title: null, care: 'whole', stretch: null }),
    fill() {
      key = keyOf()
      const ids = listed().find((one) => one.ids.includes(key.id))?.ids ?? [key.id]
      fillTrash({ shelf, keptShelf, key, ids, title: 'Title', childIds: [], onlyKept: false })
    },
    undelete: (holder: string | null = null) => {
      const isInStore = listed().some(({ ids }) => ids.includes(key.id))
      emptyIntoStore({ shelf, keptShelf, key, isInStore, holder })
    },
  }
}

test('every agent that has History is covered', () => {
  const withHistory = Object.values(AGENTS).flatMap(({ id, history }) => (history ? id : []))
  expect(Object.keys(SCENES).sort()).toEqual(withHistory.sort())
})

test.each(Object.entries(SCENES))(
  '%s: the same files or rows come back, and no other session is touched',
  async (agent, newScene) => {
    const move = fc.tuple(fc.nat(59), fc.uint8Array({ maxLength: 40 }))
    const round = fc.record({ moves: fc.array(move, { maxLength: 4 }), isKept: fc.boolean() })
    const property = fc.asyncProperty(
      fc.array(round, { minLength: 1, maxLength: 2 }),
      async (rounds) => {
        const scene = newScene()
        const state = stateFor(agent, scene)
        for (const { moves, isKept } of rounds) {
          for (const [number, bytes] of moves) scene.go(number, bytes)
          if (isKept) state.keep()
          const keptIds = (): string[] => listCopies(state.keptShelf).map(({ id }) => id)
          const [id, all, others, kept] = [scene.id, scene.all(), scene.others(), keptIds()]
          state.fill()
          await scene.remove()
          expect(state.listed().flatMap(({ ids }) => ids)).not.toContain(id)
          expect([scene.others(), keptIds()]).toEqual([others, []])
          state.undelete()
          expect([scene.all(), keptIds(), fs.readdirSync(state.shelf)]).toEqual([all, kept, []])
          if (isKept) expect(state.keep().standing).toBe('current')
        }
      },
    )
    await fc.assert(property, { seed: 1229, numRuns: 8 })
  },
  120_000,
)

describe('no turn is lost', () => {
  const turn = (text: string): string =>
    `${JSON.stringify({ type: 'user', uuid: text, message: { role: 'user', content: text } })}\n`

  function setUp() {
    const scene = fileScene('claude')
    const start = fs.readFileSync(scene.transcript, 'utf8')
    const write = (...texts: string[]) => put(scene.transcript, start + texts.map(turn).join(''))
    const holding = (folder: string, text: string): string[] =>
      Object.entries(filesIn(folder)).flatMap(([path, held]) => (held.includes(text) ? path : []))
    const state = stateFor('claude', scene)
    const remove = (): unknown => [state.fill(), scene.remove()][1]
    write('kept-turn')
    return { scene, state, write, holding, remove }
  }

  test('when the store is behind its kept copy: it comes back mended', async () => {
    const { scene, state, write, holding, remove } = setUp()
    state.keep()
    const whole = scene.all()
    write()
    await remove()
    state.undelete()
    expect(scene.all()).toEqual(whole)
    expect(holding(state.keptPlace(), scene.id)).toContainEqual(expect.stringMatching(/^aside/))
  })

  test('when the two have diverged, or files were set aside: all come back', async () => {
    const { scene, state, write, remove } = setUp()
    state.keep()
    put(join(state.keptPlace(), 'aside/other-line-1/old.jsonl'), turn('older'))
    write('another-turn')
    const before = [scene.all(), filesIn(state.keptShelf)]
    await remove()
    expect(filesIn(state.keptShelf)).toEqual({})
    state.undelete()
    expect([scene.all(), filesIn(state.keptShelf)]).toEqual(before)
  })

  test('when an older backup has taken its place: it is brought up to date, unless it is open', async () => {
    const { scene, state, write, remove } = setUp()
    const whole = scene.all()
    await remove()
    write()
    expect(() => state.undelete('process 7')).toThrow('open in process 7')
    state.undelete()
    expect(scene.all()).toEqual(whole)
  })

  test('when the backup has gone on: both stay, also after a second delete', async () => {
    const { scene, state, write, holding, remove } = setUp()
    await remove()
    write('another-turn')
    const other = scene.all()
    expect(() => state.undelete()).toThrow('with other turns')
    await remove()
    state.undelete()
    expect(scene.all()).toEqual(other)
    expect(holding(state.keptShelf, 'kept-turn')).toHaveLength(1)
  })

  test.each([
    ['is cut', (file: string) => fs.truncateSync(file, fs.statSync(file).size - 9)],
    ['has other bytes', (file: string) => put(file, fs.readFileSync(file).fill(120, 200, 204))],
    ['is missing', (file: string) => fs.rmSync(file)],
  ])('when the copy in the trash %s: nothing changes', (_, harm) => {
    const { scene, state } = setUp()
    state.keep()
    const before = [scene.all(), filesIn(state.keptShelf)]
    const { history } = AGENTS.claude
    const { copy } = history
    const faulty = vi.spyOn(history, 'copy').mockImplementation((session, toStore) => {
      copy(session, toStore)
      harm(join(toStore, relative(scene.store, scene.transcript)))
    })
    onTestFinished(() => faulty.mockRestore())
    expect(() => state.fill()).toThrow('did not read back whole')
    expect([scene.all(), filesIn(state.keptShelf), filesIn(state.shelf)]).toEqual([...before, {}])
  })
})

test('a transcript of an older Hermes, which has no rows, comes back too', () => {
  const { store } = new HermesWriter()
  const id = '20250101_000000_abcdef'
  const file = put(join(store, 'sessions', `${id}.jsonl`), '{"role":"user","content":"old"}\n')
  const state = stateFor('hermes', { id, store } as Scene)
  state.fill()
  fs.rmSync(file)
  state.undelete()
  expect(fs.readFileSync(file, 'utf8')).toContain('old')
})
