import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { lastGoodOf, parseSettings } from './parse-settings'
import { readSettings } from './read-settings'
import { DEFAULT_SETTINGS } from './settings'

const CLEAN =
  '{\n"restore": "ask",\n"agents": {"claude": {"command": "~/bin/claude --model \'big one\'"}}\n}\n'
const EXPECTED = {
  ...DEFAULT_SETTINGS,
  restore: 'ask',
  agents: { claude: { command: [`${homedir()}/bin/claude`, '--model', 'big one'] } },
}

test.each([
  ['clean', Buffer.from(CLEAN)],
  ['a byte-order mark', Buffer.from(`\uFEFF${CLEAN}`)],
  ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['CRLF', Buffer.from(CLEAN.replaceAll('\n', '\r\n'))],
  [
    'comments and trailing commas',
    Buffer.from(`// mine\n${CLEAN.replace('}}', '}, /* more */ },')}`),
  ],
])('a file saved with %s reads the same', (_name, bytes) => {
  const folder = mkdtempSync(join(tmpdir(), 'settings-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'settings.json'), bytes)
  expect(readSettings(join(folder, 'settings.json'))).toEqual({ settings: EXPECTED, problems: [] })
})

test('a cut file keeps what it has, and says where it ends', () => {
  expect(parseSettings(CLEAN.slice(0, -2))).toEqual({
    settings: EXPECTED,
    problems: ['line 4: close brace expected'],
  })
})

test.each([
  ['{"restore": "ask", "fontSize": "big"}', '"fontSize"'],
  ['{"restore": "ask", "fontsize": 12}', '"fontsize" is not a setting'],
  ['{"restore": "ask", "wrappers": {"w": "clippy"}}', '"wrappers.w"'],
  ['{"restore": "ask", "agents": {"claude": {"command": "cd x && claude"}}}', 'one command'],
  ['{"restore": "ask", "agents": {"claude": {"comand": "claude"}}}', 'comand'],
])('a mistake in %s costs only that setting', (text, cause) => {
  expect(parseSettings(text)).toMatchObject({
    settings: { ...DEFAULT_SETTINGS, restore: 'ask' },
    problems: [expect.stringContaining(cause)],
  })
})

test('no text makes reading throw, or gives a setting of the wrong kind', () => {
  const object = fc.dictionary(fc.constantFrom(...Object.keys(DEFAULT_SETTINGS)), fc.jsonValue())
  fc.assert(
    fc.property(
      fc.oneof(
        fc.string(),
        object.map((value) => JSON.stringify(value)),
      ),
      (text) => {
        const { unusable: _unusable, ...settings } = parseSettings(text).settings
        expect(parseSettings(JSON.stringify(settings)).settings).toEqual(settings)
      },
    ),
    { seed: 5 },
  )
})

const TOOL = { command: 'tool', resume: 'tool --id {id}' }

test.each([
  ['customAgents', { good: TOOL }, { bad: { ...TOOL, resume: 'tool --last' } }, true],
  ['customAgents', { good: TOOL }, { 'bad!': TOOL }, true],
  ['agents', { claude: { command: 'claude -v' } }, { codex: { command: 'a | b' } }, true],
  ['launchers', { good: { agent: 'codex' } }, { bad: { agent: 'codex', env: 1 } }, true],
  ['wrappers', { good: 'claude' }, { bad: 'clippy' }, false],
  ['shortcuts', { 'tab.new': 'Alt+T' }, { 'pane.close': 'Hyper' }, false],
  ['shortcuts', { 'tab.new': 'Alt+T' }, { 'no.such': 'Alt+N' }, false],
])('in %s, %j outlasts %j beside it', (name, good, bad, isUnusable) => {
  const [key] = Object.keys(bad)
  const { settings, problems } = parseSettings(JSON.stringify({ [name]: { ...bad, ...good } }))
  expect(settings[name]).toEqual(parseSettings(JSON.stringify({ [name]: good })).settings[name])
  expect(Object.keys(settings[name])).toEqual(Object.keys(good))
  expect(problems).toEqual([expect.stringContaining(key)])
  expect(settings.unusable).toEqual(isUnusable ? { [`${name}.${key}`]: problems[0] } : undefined)
})

test('a list loses only its bad items, which are named by their place', () => {
  const text = '{"runAgain": ["a b", "a | b", ["c"]], "historyFolders": [3, "/x"]}'
  expect(parseSettings(text)).toMatchObject({
    settings: { runAgain: [['a', 'b'], ['c']], historyFolders: ['/x'] },
    problems: [
      expect.stringMatching(/^"runAgain.1"/),
      expect.stringMatching(/^"historyFolders.0"/),
    ],
  })
})

test('a name that is given twice is pointed out', () => {
  expect(parseSettings('{"agents": {"codex": {}}, "agents": {}}').problems).toEqual([
    expect.stringContaining('"agents" is given twice'),
  ])
})

const FULL = JSON.stringify({
  fontSize: 16,
  agents: {
    claude: { command: 'sandbox claude --model big' },
    codex: { command: ['codex', '-q'] },
  },
  wrappers: { sandbox: 'claude' },
  customAgents: { tool: TOOL },
  launchers: { Work: { agent: 'tool', args: '--fast', env: { A: 'b' } } },
  keepPermissionBypass: false,
})

test('wherever a file is cut or zero-filled, each entry is whole or is known to be unusable', () => {
  const whole = parseSettings(FULL).settings
  const last = lastGoodOf(whole)
  expect(last.launchEntries).toHaveLength(4)
  for (let length = 1; length < FULL.length; length++) {
    for (const text of [FULL.slice(0, length), FULL.slice(0, length).padEnd(FULL.length, '\0')]) {
      const { settings, problems } = parseSettings(text, last)
      expect(problems, text).not.toEqual([])
      expect(lastGoodOf(settings).settings, text).toEqual(last.settings)
      for (const path of last.launchEntries) {
        const [name, key] = path.split('.')
        const expected = settings.unusable?.[path] ? undefined : whole[name][key]
        expect(settings[name][key], text).toEqual(expected)
      }
    }
  }
})

test.each([
  ['is empty', (file) => writeFileSync(file, ''), 'it is empty'],
  ['is zero-filled', (file) => writeFileSync(file, Buffer.alloc(99)), 'it is empty'],
  ['is a dangling link', (file) => symlinkSync('/no/volume', file), 'leads to /no/volume'],
  [
    'is in a dangling link',
    (file) => {
      rmSync(dirname(file), { recursive: true })
      symlinkSync('/no/volume', dirname(file))
    },
    'leads to /no/volume',
  ],
])('a file that %s is not taken for the defaults', (_name, damage, cause) => {
  const folder = mkdtempSync(join(tmpdir(), 'settings-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const file = join(mkdtempSync(join(folder, 'config-')), 'settings.json')
  damage(file)
  const last = lastGoodOf(parseSettings(FULL).settings)
  const { settings, problems } = readSettings(file, last)
  expect(problems).toEqual([expect.stringContaining(cause)])
  expect(settings.keepPermissionBypass).toBe(false)
  expect(Object.keys(settings.unusable ?? {})).toEqual(last.launchEntries)
})
