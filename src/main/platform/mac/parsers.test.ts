import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { argumentsIn, folderIn, ignoresHangupIn } from './kernel-records'
import { parseLsof } from './lsof'
import { parsePs, startDateOf } from './ps'
import { argumentRecord, folderRecord, processRecord } from './test-support/records'

const SEEDED = { seed: 15, numRuns: 300 }
const text = fc
  .string({
    unit: fc.oneof(
      fc.constantFrom(...' =\\\n\t"-/xé日👍'),
      fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
    ),
  })
  .map((word) => word.replaceAll('\0', ''))
const variables = fc.array(
  fc.tuple(fc.stringMatching(/^[A-Z_]{1,8}$/), text).map((pair) => pair.join('=')),
)

describe('ps', () => {
  const launchd = '    1     0     1    0     0 Ss   Tue Dec  1 09:05:00 2026     /sbin/launchd'

  test("reads the columns at Apple's widths, and leaves out zombies and the kernel", () => {
    const rows = parsePs(
      [
        '    0     0     0    0     0 Rs   Tue Dec  1 09:04:58 2026     (kernel_task)',
        launchd,
        '  412     1   412    0    -2 ?s   Tue Dec  1 09:05:09 2026     ',
        '99998 70001 99998 70001   501 T    Tue Dec 29 23:59:59 2026     vi a  b',
        '70002 70001 70002    0   501 Z    -                            <defunct>\n',
      ].join('\n'),
    )
    expect(rows.map(({ pid }) => pid)).toEqual([1, 412, 99998])
    expect(rows[0]).toMatchObject({ foregroundGroup: null, started: 'Tue Dec  1 09:05:00 2026' })
    expect(rows[2]).toEqual({
      ...{ pid: 99998, parent: 70001, group: 99998, foregroundGroup: 70001, user: 501 },
      ...{ stopped: true, started: 'Tue Dec 29 23:59:59 2026', command: 'vi a  b' },
    })
  })

  test.each([
    'Tue  1 Dec 09:05:00 2026',
    'Di  1 Dez 09:05:00 2026',
    'Mar  1 déc 09:05:00 2026',
    '火 12/ 1 09:05:00 2026',
  ])('a date in another locale is an error, and never a shorter table: %s', (date) => {
    const line = `  500     1   500    0   501 S    ${date}     agent --key hunter2`
    expect(() => parsePs(`${launchd}\n${line}\n`)).toThrow(/^ps printed a line in an unknown form$/)
  })

  test('any start and any command come back', () => {
    const seconds = fc.integer({ min: 0, max: 4_000_000_000 })
    const command = text.map((words) => words.replaceAll('\n', '\\012').replace(/^ +/, ''))
    const property = fc.property(seconds, command, (second, words) => {
      const [day, date, month, year, time] = new Date(second * 1000).toUTCString().split(/,? /)
      const started = `${day} ${month} ${date.replace(/^0/, ' ')} ${time} ${year}`
      const [row] = parsePs(`    7     1     7    7   501 S+   ${started.padEnd(28)} ${words}\n`)
      expect(row).toMatchObject({ started, command: words })
      expect(startDateOf(row.started)).toBe(second * 1000)
    })
    fc.assert(property, SEEDED)
  })
})

describe('lsof', () => {
  test('gives the paths of numbered descriptors', () => {
    const output = String.raw`p512
fcwd
n/Users/me
ftxt
n/bin/zsh
f0
n/dev/ttys003
f3
n->0x5f1c2d
f4
n127.0.0.1:5000
f10
n/Users/me/Application Support/caf\xc3\xa9 \\x41.lock
`
    expect(parseLsof(output)).toEqual([
      '/dev/ttys003',
      '/Users/me/Application Support/café \\x41.lock',
    ])
  })

  test('undoes the escapes of the C locale, and keeps the text of a UTF-8 one', () => {
    const escaped = (name, isUtf8) =>
      name.replace(/[^ -[\]-~]/gu, (sign) => {
        if (/[\\\n\t\r\b\f]/.test(sign)) return JSON.stringify(sign).slice(1, -1)
        return isUtf8 ? sign : Buffer.from(sign).toString('hex').replace(/../g, '\\x$&')
      })
    const property = fc.property(fc.array(text), fc.boolean(), (names, isUtf8) => {
      const paths = names.map((name) => `/${name}`)
      const lines = paths.map((path, at) => `f${at}\nn${escaped(path, isUtf8)}\n`)
      expect(parseLsof(`p1\n${lines.join('')}`)).toEqual(paths)
    })
    fc.assert(property, SEEDED)
  })
})

describe("the kernel's records", () => {
  test('arguments and variables come back exactly, and hidden variables are none', () => {
    const args = fc.array(text).filter((words) => words.length === 0 || words.some(Boolean))
    const property = fc.property(text, args, fc.option(variables), (folder, rest, given) => {
      const argv = ['tool', ...rest]
      expect(argumentsIn(argumentRecord(`/${folder}/tool`, argv, given))).toEqual({
        argv,
        variables: given ?? [],
      })
    })
    fc.assert(property, SEEDED)
  })

  test('a title of any length is the one argument, and no variable is taken for another', () => {
    const title = fc.stringMatching(/^npm [a-z ]{0,60}$/)
    const property = fc.property(title, fc.array(text), variables, (own, rest, given) => {
      const read = argumentsIn(argumentRecord('/usr/bin/node', ['node', ...rest], given, own))
      expect(read.argv).toHaveLength(1)
      expect(own.startsWith(read.argv[0])).toBe(true)
      expect(read.variables).toEqual(given)
    })
    fc.assert(property, SEEDED)
  })

  test('arguments that look like variables stay arguments', () => {
    const record = argumentRecord('/usr/bin/make', ['make', 'CC=clang'], ['A=1'])
    expect(argumentsIn(record)).toEqual({ argv: ['make', 'CC=clang'], variables: ['A=1'] })
  })

  test('any bytes can be read', () => {
    const property = fc.property(fc.uint8Array({ maxLength: 64 }), (bytes) => {
      const { argv, variables: found } = argumentsIn(Buffer.from(bytes))
      expect(argv.length + found.length).toBeLessThanOrEqual(bytes.length)
    })
    fc.assert(property, SEEDED)
  })

  test('only the bit for SIGHUP counts, and only in a record of the known layout', () => {
    expect(ignoresHangupIn(processRecord(77, 1), 77)).toBe(true)
    expect(ignoresHangupIn(processRecord(77, 0xfffffffe, 0xff), 77)).toBe(false)
    expect(ignoresHangupIn(processRecord(78, 1), 77)).toBeNull()
    expect(ignoresHangupIn(processRecord(77, 1).subarray(0, 492), 77)).toBeNull()
  })

  test('a folder comes back exactly', () => {
    fc.assert(
      fc.property(text, (name) => folderIn(folderRecord(`/${name}`)) === `/${name}`),
      SEEDED,
    )
    expect(folderIn(folderRecord(''))).toBeNull()
  })
})
