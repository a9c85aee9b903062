import { lstatSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { parseSettings } from './parse-settings'
import { readSettings } from './read-settings'
import { DEFAULT_SETTINGS } from './settings'
import { changeSetting, editSettings, prepareSettingsFile } from './settings-file'

function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), 'settings-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return join(folder, 'settings.json')
}

test('a new file states the defaults, and stays valid with every line uncommented', () => {
  const file = scratchFile()
  prepareSettingsFile(file)
  const text = readFileSync(file, 'utf8').replace(/\/\/ ("\w+": )/g, '$1')
  expect(parseSettings(text)).toEqual({ settings: DEFAULT_SETTINGS, problems: [] })
})

test.each([
  '',
  '// mine\n',
  '{}',
  '{ "theme": "dark", }',
  '{\r\n\t"theme": "dark", // mine\r\n}\r\n',
  '{\n  // mine\n  "fontSize": 9,\n}',
  '{\n  "fontSize": 9, // mine\n  /* mine */ "theme": "dark"\n}',
  '{\n  "theme": "dark", // mine\n  "fontSize": 9\n  // mine\n}',
])('a value is set and unset in %j, and the rest stays', (text) => {
  const comments = (one) => one.match(/mine/g)?.length
  const before = parseSettings(text).settings
  const set = editSettings(text, ['fontSize'], 20)
  expect(parseSettings(set)).toEqual({ settings: { ...before, fontSize: 20 }, problems: [] })
  const unset = editSettings(set, ['fontSize'], undefined)
  expect(parseSettings(unset)).toEqual({ settings: { ...before, fontSize: 13 }, problems: [] })
  expect([comments(set), comments(unset)]).toEqual([comments(text), comments(text)])
})

test('a linked file is changed where it is', () => {
  const file = scratchFile()
  writeFileSync(`${file}.real`, '{}')
  symlinkSync(`${file}.real`, file)
  changeSetting(file, ['agents', 'claude', 'command'], 'claude --verbose')
  expect(lstatSync(file).isSymbolicLink()).toBe(true)
  expect(readSettings(file).settings.agents.claude.command).toEqual(['claude', '--verbose'])
})

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a byte order mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('a file in %s keeps every byte but those of the value', (_name, encode) => {
  const file = scratchFile()
  const withSize = (size) => encode(`{\r\n  // Größe 日本 🙂\r\n  "fontSize": ${size}\r\n}\r\n`)
  writeFileSync(file, withSize(9))
  changeSetting(file, ['fontSize'], 20)
  expect(readFileSync(file)).toEqual(withSize(20))
  expect(readSettings(file)).toMatchObject({ settings: { fontSize: 20 }, problems: [] })
})

test('a file in a legacy encoding is not edited, since its letters would be lost', () => {
  const file = scratchFile()
  const bytes = Buffer.from('{ "fontSize": 9 } // Größe', 'latin1')
  writeFileSync(file, bytes)
  expect(() => changeSetting(file, ['fontSize'], 20)).toThrow('neither UTF-8 nor UTF-16')
  expect(readFileSync(file)).toEqual(bytes)
})

test('an edit leaves the entries beside it as they are, bad ones too', () => {
  const bad = '"codex": { "command": "a | b" }, "nobody": 1'
  const text = `{ "customAgents": { "x": {} }, "agents": { ${bad}, "claude": { "command": "a" } } }`
  const edited = editSettings(text, ['agents', 'claude', 'command'], 'b')
  const expected = JSON.parse(text.replace('"command": "a" }', '"command": "b" }'))
  expect(JSON.parse(edited)).toEqual(expected)
})

test('a setting that is given twice is not edited, since the edit would not count', () => {
  expect(() => editSettings('{"fontSize": 9, "fontSize": 8}', ['fontSize'], 20)).toThrow('twice')
})
