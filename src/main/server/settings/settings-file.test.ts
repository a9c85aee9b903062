import { lstatSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_SETTINGS, parseSettings, readSettings } from './settings'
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
