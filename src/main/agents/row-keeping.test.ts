// What holds for both agents that keep their sessions in SQLite, on real databases and real logs.
import { closeSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { AgentDescriptor } from './descriptor'
import { hermes } from './hermes/descriptor'
import type { Care, Mark, Standing } from './keeping-contract'
import { kilo } from './kilo/descriptor'
import { openDatabase } from './kit/sqlite'
import { opencode } from './opencode/descriptor'
import { scratchFolder } from './test-support'
import { HermesWriter } from './test-support/hermes-writer'
import { OpenCodeWriter } from './test-support/opencode-writer'

type Writer = HermesWriter | OpenCodeWriter

const AGENTS: [string, AgentDescriptor, () => Writer][] = [
  ['Hermes', hermes, () => new HermesWriter()],
  ['Kilo', kilo, () => new OpenCodeWriter(true, 'kilo')],
  ['OpenCode', opencode, () => new OpenCodeWriter()],
]

const MOVES = [
  'turn',
  'turn',
  'undo',
  'redo or edit',
  'shorten',
  'move on',
  'delegate',
  'other',
] as const
type Move = (typeof MOVES)[number]

function make(move: Move, writer: Writer, word: string): void {
  const isHermes = writer instanceof HermesWriter
  if (move === 'other') writer.turn(word, writer.otherId)
  else if (move === 'delegate') writer.delegate(word)
  else if (move === 'turn' || writer.prompts().length === 0) writer.turn(word)
  else if (move === 'undo') writer.undo()
  else if (move === 'redo or edit') isHermes ? writer.editPrompt(word) : writer.redo()
  else if (!isHermes) writer.prune()
  else writer.compress(move === 'shorten' ? 'in place' : 'with a successor')
}

describe.each(AGENTS)('%s', (_name, { keeping, history }, newWriter) => {
  if (!keeping || !history) throw new Error('The agent keeps nothing.')

  const setUp = () => {
    const writer = newWriter()
    const session = { id: writer.id, store: writer.store }
    const copy = scratchFolder()
    const marks: Mark[] = []
    const keep = (care: Care = 'quick'): Standing => {
      const standing = keeping.compare(session, copy, care)
      expect(['current', 'rewritten']).toContain(standing)
      if (standing === 'rewritten') marks.length = 0
      keeping.advance(session, copy, care)
      marks.push(keeping.mark({ ...session, store: copy }, marks.at(-1) ?? null))
      return standing
    }
    const standings = (): Standing[] => [
      keeping.compare(session, copy, 'quick'),
      keeping.compare(session, copy, 'whole'),
    ]
    writer.turn('first')
    keep()
    const copyFile = join(copy, basename(writer.database.file))
    return { writer, session, copy, copyFile, marks, keep, standings }
  }

  test('no history is taken for damage, and any loss of the log is mended', () => {
    const round = fc.record({
      moves: fc.array(fc.tuple(fc.constantFrom(...MOVES), fc.boolean()), { maxLength: 6 }),
      spared: fc.nat(100),
      othersGoOn: fc.boolean(),
    })
    let mends = 0
    const property = fc.property(fc.array(round, { minLength: 1, maxLength: 3 }), (rounds) => {
      const { writer, session, copy, marks, keep, standings } = setUp()
      const { database } = writer
      for (const [number, { moves, spared, othersGoOn }] of rounds.entries()) {
        const start = database.logLength
        for (const [place, [move, isKept]] of moves.entries()) {
          make(move, writer, `word ${number} ${place}`)
          if (isKept) keep()
        }
        keep()
        expect(marks.at(-1)).toBe(keeping.mark(session, null))
        const [rows, prompts] = [writer.dump(), writer.prompts()]

        database.cutLog(start + Math.floor(((database.logLength - start) * spared) / 100))
        if (othersGoOn) writer.turn('reuses the lost ids', writer.otherId)
        const others = writer.dump('other')
        const [quick, whole] = standings()
        expect(quick).toBe(whole)
        expect(['current', 'behind']).toContain(whole)
        if (whole === 'behind') {
          keeping.mend(session, copy)
          mends++
          expect(writer.dump()).toEqual(rows)
        }
        expect(writer.prompts()).toEqual(prompts)
        expect(keeping.reached(session, marks)).not.toContain(false)
        expect([standings(), writer.dump('other'), writer.faults()]).toEqual([
          ['current', 'current'],
          others,
          [],
        ])
        database.connection.pragma('wal_checkpoint(TRUNCATE)')
      }
      database.connection.close()
    })
    fc.assert(property, { seed: 13, numRuns: 20 })
    expect(mends).toBeGreaterThan(5)
  }, 120_000)

  test('a lost turn and then new work is a divergence, which is not mended', () => {
    const moves = fc.array(fc.constantFrom<Move>('turn', 'delegate', 'other'), { maxLength: 3 })
    const property = fc.property(moves, moves, (lost, later) => {
      const { writer, session, copy, marks, keep, standings } = setUp()
      const length = writer.database.logLength
      for (const move of [...lost, 'turn' as const]) make(move, writer, 'same words')
      keep()
      writer.database.cutLog(length)
      for (const move of [...later, 'turn' as const]) make(move, writer, 'same words')
      const rows = writer.dump()
      expect(standings()).toEqual(['diverged', 'diverged'])
      expect(keeping.reached(session, [...marks, 'no mark'])).toEqual([true, false, false])
      expect(() => keeping.mend(session, copy)).toThrow('has new turns')
      expect(writer.dump()).toEqual(rows)
    })
    fc.assert(property, { seed: 13, numRuns: 8 })
  }, 60_000)

  test('an undo is progress, and its loss is damage', () => {
    const { writer, session, copy, keep, standings } = setUp()
    writer.turn('second')
    keep()
    const length = writer.database.logLength
    writer.undo()
    expect(keep()).toBe('rewritten')
    writer.database.cutLog(length)
    expect(standings()).toEqual(['behind', 'behind'])
    keeping.mend(session, copy)
    expect(writer.prompts()).toEqual(['first'])
  })

  test('rows that are missing from the end are given back', () => {
    const { writer, session, copy, marks, keep, standings } = setUp()
    writer.turn('second')
    keep()
    const rows = writer.dump()
    const table = writer instanceof HermesWriter ? 'messages' : 'message'
    writer.database.run(`DELETE FROM ${table} WHERE id = (SELECT max(id) FROM ${table})`)
    expect(standings()).toEqual(['behind', 'behind'])
    expect(keeping.reached(session, marks)).toEqual([true, false])
    keeping.mend(session, copy)
    expect(writer.dump()).toEqual(rows)
  })

  test('a store that was emptied gets the conversation back', () => {
    const { writer, session, copy, marks } = setUp()
    const emptied = { ...session, store: scratchFolder() }
    writeFileSync(join(emptied.store, basename(writer.database.file)), '')
    expect(keeping.compare(emptied, copy, 'quick')).toBe('behind')
    expect(keeping.reached(emptied, marks)).toEqual([false])
    keeping.mend(emptied, copy)
    expect(keeping.reached(emptied, marks)).toEqual([true])
  })

  const zeroFrom = (file: string, start: number): void => {
    const descriptor = openSync(file, 'r+')
    writeSync(descriptor, Buffer.alloc(statSync(file).size - start), { position: start })
    closeSync(descriptor)
  }
  test.each<[string, (file: string) => void]>([
    ['emptied', (file) => writeFileSync(file, '')],
    ['no database', (file) => writeFileSync(file, 'not a database'.repeat(100))],
    ['cut', (file) => writeFileSync(file, readFileSync(file).subarray(0, 10_000))],
    ['zeroed', (file) => zeroFrom(file, 8192)],
  ])('a copy that is %s is made anew', (_damage, damage) => {
    const { session, copy, copyFile, marks, keep, standings } = setUp()
    damage(copyFile)
    expect(standings()).toEqual(['current', 'current'])
    keep()
    expect(keeping.reached({ ...session, store: copy }, marks)).toEqual([true, true])
  })

  test('a turn and a new title are added to the same file, and can be read after the mark', () => {
    const { writer, session, copy, copyFile, marks, keep } = setUp()
    const { ino } = statSync(copyFile)
    writer.turn('second')
    const table = writer instanceof HermesWriter ? 'sessions' : 'session'
    writer.database.run(`UPDATE ${table} SET title = 'Walrus' WHERE id = ?`, writer.id)
    keep()
    expect(statSync(copyFile).ino).toBe(ino)
    expect(JSON.stringify(history.scan(copy).sessions)).toContain('Walrus')
    const promptsAfter = (mark?: Mark): string[] =>
      keeping
        .readAfter(session, mark ?? null)
        .flatMap(({ entries }) => entries ?? [])
        .flatMap(({ role, text }) => (role === 'user' ? text : []))
    expect([undefined, ...marks].map(promptsAfter)).toEqual([['first', 'second'], ['second'], []])
  })

  test('a deleted session is told from one that went with the log, and comes back whole', () => {
    const { writer, session, copy, keep } = setUp()
    const wasDeleted = (id: string, store: string): boolean | undefined =>
      history.wasDeleted?.({ ...session, id }, { store, madeAt: Date.now() + 1000 })
    const length = writer.database.logLength
    const [young, youngCopy] = [writer.begin(), scratchFolder()]
    writer.turn('young', young)
    history.copy({ ...session, id: young }, youngCopy)
    writer.database.cutLog(length)
    expect(wasDeleted(young, youngCopy)).toBe(false)
    if (writer instanceof HermesWriter) {
      writer.turn('reuses the lost ids', writer.otherId)
      expect(wasDeleted(young, youngCopy)).toBe(false)
    }

    const child = writer.delegate('goal')
    keep()
    const rows = writer.dump()
    for (const id of [child, writer.id]) writer.remove(id)
    expect(wasDeleted(writer.id, copy)).toBe(true)
    history.copy({ ...session, store: copy }, writer.store)
    expect([writer.dump(), writer.faults()]).toEqual([rows, []])
  })

  test('a delegate that the user deleted stays deleted', () => {
    const { writer, copy, keep } = setUp()
    const child = writer.delegate('goal')
    writer.turn('second')
    keep()
    writer.remove(child)
    expect(keep()).toBe('current')
    expect(history.scan(copy).sessions).toHaveLength(1)
  })

  test.runIf(process.platform === 'linux')(
    'a sync keeps the log, and the locks of this process',
    () => {
      const { writer, session } = setUp()
      const { file, logLength } = writer.database
      const reader = openDatabase(file, 'read')
      reader.pragma('schema_version')
      keeping.sync(session)
      const locks = readFileSync('/proc/locks', 'utf8')
      reader.close()
      expect(locks).toMatch(new RegExp(`READ ${process.pid} \\w+:\\w+:${statSync(file).ino} `))
      expect(writer.database.logLength).toBe(logLength)
    },
  )
})
