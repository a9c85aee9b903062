import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { listSshHosts } from './config-hosts'

let home: string
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'reprise-ssh-config-'))
})
afterEach(() => rmSync(home, { recursive: true }))

/** @param files by their paths from `~/.ssh` */
function hostsOf(files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(home, '.ssh', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  }
  return listSshHosts(home)
}

const aliasesOf = async (files: Record<string, string | Buffer>) =>
  (await hostsOf(files)).map(({ alias }) => alias)

test('no config lists nothing', async () => {
  expect(await listSshHosts(home)).toEqual([])
})

test('patterns, comments and what is no destination are left out, and a bad line costs no other', async () => {
  const config = [
    'Host * web? !secret *.example.com -oBad',
    '# Host commented',
    'Host one "two" # three',
    'User "unclosed',
    'Host',
    '\thost=four',
    'HOST = one five',
  ].join('\n')
  expect(await aliasesOf({ config })).toEqual(['one', 'two', 'four', 'five'])
})

test('the detail has the first value of each setting, from any block that applies', async () => {
  const config = `
    Host web
      HostName %h.example.com
      Port 2222
    Host six
      HostName ::1
    Host bare
    Host * !bare
      User me
      Port 22`
  expect(await hostsOf({ config })).toEqual([
    { alias: 'web', detail: 'me@web.example.com:2222' },
    { alias: 'six', detail: 'me@[::1]:22' },
    { alias: 'bare', detail: 'bare' },
  ])
})

test('Include takes globs and several paths, and a relative one is always from ~/.ssh', async () => {
  const files = {
    config: `Include conf.d/*.conf missing conf.d "~/with space" ${home}/team/*/[a-b]?\nHost last`,
    'conf.d/b.conf': 'Include nested\nHost b',
    'conf.d/a.conf': 'Host a',
    'conf.d/a.conf.bak': 'Host backup',
    'conf.d/.hidden.conf': 'Host hidden',
    'conf.d/nested': 'Host beside',
    nested: 'Host nested',
    '../with space': 'Host spaced',
    '../team/x/a1': 'Host team',
    '../team/x/c1': 'Host unmatched',
  }
  expect(await aliasesOf(files)).toEqual(['a', 'nested', 'b', 'spaced', 'team', 'last'])
})

test('an Include inside a Host block counts for that block alone', async () => {
  const files = { config: 'Host work-*\n  Include work', work: 'User me\nHost work-db other' }
  expect(await hostsOf(files)).toEqual([{ alias: 'work-db', detail: 'me@work-db' }])
})

test('files that include each other end', async () => {
  const names = [...'abcdefghijkl']
  mkdirSync(join(home, '.ssh'))
  symlinkSync('config', join(home, '.ssh/link'))
  const files = Object.fromEntries(names.map((name) => [name, `Include *\nHost ${name}`]))
  const found = await aliasesOf({ ...files, config: 'Include *\nHost main' })
  expect(found.sort()).toEqual([...names, 'main'])
})

test("files from Windows' editors are read", async () => {
  const files = {
    config: '\ufeffInclude wide\r\nHost one\r\n  Port 23\r\n',
    wide: Buffer.from('\ufeffHost wide\r\n', 'utf16le'),
  }
  expect(await hostsOf(files)).toEqual([
    { alias: 'wide', detail: 'wide' },
    { alias: 'one', detail: 'one:23' },
  ])
})

test('Match exec is not run, and its settings are not guessed at', async () => {
  const config = `Host box\nMatch exec "touch ${home}/ran"\n  User maybe\nMatch all\n  Port 23`
  expect(await hostsOf({ config })).toEqual([{ alias: 'box', detail: 'box:23' }])
  expect(existsSync(join(home, 'ran'))).toBe(false)
})

test('no line of noise hides the hosts around it', async () => {
  const words = ['Host ', 'Include ', 'Match ', 'Port ', 'config', ...'"\'\\=#*?![~ \ta\0']
  const property = fc.asyncProperty(
    fc.string({ unit: fc.constantFrom(...words) }),
    async (noise) => {
      const aliases = await aliasesOf({ config: `Host first\n${noise}\nHost last\n` })
      expect(aliases).toEqual(expect.arrayContaining(['first', 'last']))
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 500 })
})
