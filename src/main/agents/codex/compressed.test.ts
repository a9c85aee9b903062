// Rollouts that Codex has compressed. `e2e/history/formats.spec.ts` has the real Codex.
import * as fs from 'node:fs'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { filesUnder } from '../kit/copy-files'
import { withBytes } from '../kit/file-bytes'
import { invocation, put, scratchFolder } from '../test-support'
import { sessions } from './store'
import { ScratchCodex } from './test-support'

const { history, keeping, findSession } = sessions

function compress(file: string): string {
  const packed = put(`${file}.zst`, zstdCompressSync(fs.readFileSync(file)))
  fs.rmSync(file)
  return packed
}

function read({ id, store }) {
  const [stored] = history.scan(store).sessions.filter(({ ids }) => ids[0] === id)
  const steps = [...history.read(stored, 0)]
  return { steps, fingerprint: history.fingerprint(stored, steps.at(-1).end) }
}

function keep({ session }, copy = scratchFolder()): string {
  keeping.advance(session, copy, 'quick')
  return copy
}

const rolloutsIn = (store) => filesUnder([join(store, 'sessions')])
const contentOf = (file) => withBytes(file, ({ size, read }) => read(0, size))

test('whichever rollouts of a rewound fork are compressed, nothing about it changes', async () => {
  for (const chosen of [[0], [1], [2], [3], [0, 1, 2, 3]]) {
    const parent = new ScratchCodex().start().say('one', 'two').rewind().say('three')
    const fork = parent.fork().say('own', 'more').rewind().say('last')
    const { session } = fork
    const [copy, before, mark] = [keep(fork), read(session), keeping.mark(session, null)]
    const keptFiles = rolloutsIn(copy)
    for (const at of chosen) compress([...parent.files, ...fork.files][at])

    expect(await findSession(session, {})).toMatchObject({ kind: 'found' })
    expect(read(session)).toEqual(before)
    expect(keeping.mark(session, null)).toBe(mark)
    expect(keeping.reached(session, [mark])).toEqual([true])
    expect(keeping.compare(session, copy, 'whole')).toBe('current')
    expect(keeping.endsLoosely(session)).toBe(false)
    expect(rolloutsIn(keep(fork, copy))).toEqual(keptFiles)
    expect(read({ id: fork.id, store: keep(fork) })).toEqual(before)
  }
})

test('a compressed copy goes on with the turns that follow a resume', () => {
  const thread = new ScratchCodex().start().say('one')
  const [plain, copy] = [fs.readFileSync(thread.file), scratchFolder()]
  const packed = compress(thread.file)
  history.copy(thread.session, copy)
  fs.rmSync(packed)
  put(thread.file, plain)
  expect(keeping.compare(thread.say('two').session, copy, 'whole')).toBe('current')
  expect(rolloutsIn(keep(thread, copy)).map((file) => fs.readFileSync(file))).toEqual([
    fs.readFileSync(thread.file),
  ])
})

test('an older copy that is put back does not hide a compressed rollout with more turns', () => {
  const thread = new ScratchCodex().start().say('one')
  const copy = keep(thread)
  const packed = compress(thread.say('two').file)
  history.copy({ id: thread.id, store: copy }, thread.session.store)
  expect(rolloutsIn(thread.session.store)).toEqual([packed])
})

test.each([0, 10, -10])('one that is cut at byte %i is mended from the copy', (end) => {
  const words = Array.from({ length: 40 }, (_, at) => `word${at} `.repeat(500))
  const thread = new ScratchCodex().start().say(...words)
  const { session } = thread
  const [copy, whole, mark] = [
    keep(thread),
    fs.readFileSync(thread.file),
    keeping.mark(session, null),
  ]
  const packed = compress(thread.file)
  put(packed, fs.readFileSync(packed).subarray(0, end))
  expect(keeping.reached(session, [mark])).toEqual([false])
  expect(keeping.compare(session, copy, 'whole')).toBe('behind')
  keeping.mend(session, copy)
  expect(rolloutsIn(session.store)).toEqual([thread.file])
  expect(fs.readFileSync(thread.file).equals(whole)).toBe(true)
})

test.each(['own', 'earlier', 'subagent'])(
  'a second file of a rollout (%s) is named, and stops a delete',
  async (which) => {
    const thread = new ScratchCodex().start().say('one', 'two').rewind().say('three')
    const files = { own: thread.file, earlier: thread.files[0], subagent: thread.spawn().file }
    const { session } = thread
    const packed = put(`${files[which]}.zst`, zstdCompressSync('{"other":"turns"}\n'))
    const before = rolloutsIn(session.store)
    expect(history.scan(session.store).unknown).toEqual([packed])
    await expect(history.remove(session, [thread.id], invocation(''))).rejects.toThrow(packed)
    expect(rolloutsIn(session.store)).toEqual(before)
  },
)

test('a resume names a compressed rollout that a plain one hides, even an empty one', async () => {
  const { session, file } = new ScratchCodex().start().say('one')
  const packed = put(`${file}.zst`, zstdCompressSync(fs.readFileSync(file)))
  const naming = expect.stringContaining(packed)
  expect(await findSession(session, {})).toMatchObject({ kind: 'found', doubt: naming })
  put(file, '')
  expect(await findSession(session, {})).toEqual({ kind: 'missing', searched: naming })
  expect(history.scan(session.store).unknown).toEqual([packed])
})

test('a resume and the reader say that a compressed rollout is cut', async () => {
  const words = Array.from({ length: 40 }, (_, at) => `word${at} `.repeat(500))
  const { session, file } = new ScratchCodex().start().say(...words)
  const packed = compress(file)
  expect(await findSession(session, {})).not.toHaveProperty('doubt')
  put(packed, fs.readFileSync(packed).subarray(0, -10))
  const doubt = expect.stringContaining(`${packed} is cut short`)
  expect(await findSession(session, {})).toMatchObject({ kind: 'found', doubt })
  expect(read(session).steps.at(-1).entries[0].text).toContain('All that came after is missing')
})

test('a compressed file gives its bytes, and one that is cut gives their start and a damaged line', () => {
  const folder = scratchFolder()
  let files = 0
  const pieces = fc.array(fc.tuple(fc.string({ size: 'large' }), fc.nat(400)), { maxLength: 30 })
  const property = fc.property(pieces, fc.nat(), (texts, cut) => {
    const bytes = Buffer.from(texts.map(([text, times]) => text.repeat(times)).join('\n'))
    const packed = zstdCompressSync(bytes)
    const written = (content) => put(join(folder, `${files++}.jsonl.zst`), content)
    expect(contentOf(written(packed)).equals(bytes)).toBe(true)
    const remnant = contentOf(written(packed.subarray(0, 1 + (cut % (packed.length - 1)))))
    const end = remnant.indexOf(0)
    expect(end).toBeGreaterThanOrEqual(0)
    expect(remnant.subarray(0, end).equals(bytes.subarray(0, end))).toBe(true)
  })
  fc.assert(property, { seed: 3, numRuns: 40 })
})
