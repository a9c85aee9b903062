import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_SETTINGS, parseSettings, readSettings } from './settings'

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
  expect(parseSettings(text)).toEqual({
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
        const { settings } = parseSettings(text)
        expect(parseSettings(JSON.stringify(settings)).settings).toEqual(settings)
      },
    ),
    { seed: 5 },
  )
})
