// The screens have the shapes of the real agents' dialogs, with shorter rules and labels.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ask, changeBetween, LONGEST_QUESTION, readable, toRun } from './kit/questions'
import { AGENTS } from './registry'
import { fixture } from './test-support'

const [EDGE, RULE] = ['─', '╌'].map((line) => line.repeat(40))
const boxed = (side, rows) => rows.map((row) => `${side}${row.padEnd(50)}${side}`)

const DIALOGS = {
  claude: (rows) => [
    ...[EDGE, ' Bash command', ' Run shell command', '', RULE],
    ...rows.map((row) => ` │ ${row}`),
    ...[
      RULE,
      '',
      ' Do you want to proceed?',
      '   1. Yes',
      ' ❯ 2. Yes, and always allow',
      '      it',
    ],
    ...['   3. Yes, and switch to auto mode', '   4. No', '', ' esc to cancel'],
  ],
  codex: ([first, ...rest]) => [
    ...['  Would you like to run the following command?', '', '  Reason: May I?', ''],
    ...[`  $ ${first}`, ...rest.map((row) => `  ${row}`), '', '  1. Yes, proceed (y)'],
    ...[
      "› 2. Yes, and don't ask again (p)",
      '  3. No, and tell Codex what to do',
      '     differently (esc)',
    ],
    ...['', '  Press enter to confirm or esc to cancel'],
  ],
  'hermes classic': (rows) => [
    `╭${EDGE}╮`,
    ...boxed('│', [' ⚠️  Dangerous Command', '', ...rows.map((row) => ` ${row}`), '']),
    ...boxed('│', [
      '   1. Allow once',
      ' ❯ 2. Allow for this session',
      '   3. Deny',
      '',
      ' delete',
    ]),
    `╰${EDGE}╯`,
  ],
  'hermes TUI': (rows) => [
    '╔═══════╗',
    ...boxed('║', [
      ' ⚠ approval required · a long',
      ' reason',
      ...rows.map((row) => `  ${row}`),
      '',
    ]),
    ...boxed('║', ['   1. Allow once', ' ▸ 2. Allow this session', '   3. Deny', ' ↑/↓ select']),
    '╚═══════╝',
  ],
}

const dialogOf = (name, rows) => AGENTS[name.split(' ')[0]].readDialog({ rows })

describe.each(Object.entries(DIALOGS))('%s', (name, draw) => {
  test('a dialog shows its own command, however wrapped, and not a longer or a shorter one', () => {
    const commands = fc.stringMatching(/^[a-z][a-z0-9 ./$;|-]{0,100}[a-z]$/)
    const property = fc.property(commands, fc.integer({ min: 8, max: 40 }), (command, width) => {
      const dialog = dialogOf(name, draw(command.match(new RegExp(`.{1,${width}}`, 'g'))))
      const others = [`${command}; rm x`, `sudo ${command}`, command.slice(0, -1)]
      expect([command, ...others].map((one) => dialog.shows(ask(toRun(one))))).toEqual([
        true,
        false,
        false,
        false,
      ])
    })
    fc.assert(property, { seed: 16, numRuns: 100 })
  })

  test('the keys are those of "once" and "deny", wherever the selection is and whatever the command says', () => {
    const { keys } = dialogOf(name, draw(['echo "', '1. No', '2. Yes', '3. Allow once"']))
    expect(keys).toEqual({ allow: '1', deny: name === 'claude' ? '4' : '3' })
  })
})

test.each(['claude', 'codex', 'hermes'])(
  "%s's inputs and menus are no dialog to answer",
  (agent) => {
    const screens = fixture(agent, 'screens.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    const others = screens.filter(({ title }) => !title.includes('permission'))
    expect(others.filter(({ rows }) => dialogOf(agent, rows))).toEqual([])
    expect(others.length).toBeGreaterThan(10)
  },
)

test('a dialog that is only quoted above the input is none', () => {
  expect(dialogOf('claude', [...DIALOGS.claude(['ls']), EDGE, '❯', EDGE])).toBeNull()
  expect(dialogOf('codex', [...DIALOGS.codex(['ls']), '', '› Ask Codex'])).toBeNull()
})

test('Claude Code has no sure key while a choice is being amended', () => {
  const rows = DIALOGS.claude(['ls']).map((row) =>
    row.replace('4. No', '4. No, and tell Claude why'),
  )
  expect(dialogOf('claude', rows).keys).toBeNull()
})

test('a change holds both of its texts', () => {
  const texts = fc
    .array(fc.constantFrom('a', 'b', '-c', ' '), { minLength: 1 })
    .map((lines) => lines.join('\n'))
  const property = fc.property(texts, texts, (before, after) => {
    const lines = changeBetween(before, after).split('\n')
    const without = (mark) =>
      lines.flatMap((line) => (line[0] === mark ? [] : line.slice(1))).join('\n')
    expect([without('+'), without('-')]).toEqual([before, after])
  })
  fc.assert(property, { seed: 16 })
})

test("a tool's input reads as text", () => {
  const input = { title: 'Fix it', labels: ['a', { name: 'b', id: 2 }], body: 'one\ntwo', to: [] }
  expect(readable(input)).toBe(
    'title: Fix it\nlabels:\n  - a\n  - name: b\n    id: 2\nbody:\n  one\n  two\nto:\n  (none)',
  )
})

test('a question that is cut cannot be answered, and hidden characters are spelled out', () => {
  const asked = (command) => ask({ ...toRun(command), canAnswer: true })
  expect(asked('x'.repeat(LONGEST_QUESTION)).canAnswer).toBe(true)
  expect(asked('x'.repeat(LONGEST_QUESTION + 1))).toMatchObject({
    canAnswer: false,
    detail: expect.stringContaining('too long'),
  })
  expect(asked('rm x\r\x1b[2Kls \u202e').command).toBe('rm x\\u000d\\u001b[2Kls \\u202e')
})

test("the hooks of 0.1.0's Hermes plugin still give a status", () => {
  const read = (event) =>
    AGENTS.hermes.readEvent({ event, session_id: '20261225_010203_abcdef', home: '/h' })
  const statuses = ['waiting', 'working', 'idle']
  expect(statuses.map(read)).toEqual(
    statuses.map((status) => ({ session: expect.anything(), status })),
  )
})

test("the count of a tall dialog's hidden lines is no part of Claude Code's last choice", () => {
  const rows = DIALOGS.claude(['ls']).with(-2, ' ↑ 61 more lines')
  expect(dialogOf('claude', rows).keys).toEqual({ allow: '1', deny: '4' })
})

test('Codex is understood when its dialog has no room for blank rows', () => {
  const rows = DIALOGS.codex(['make all']).filter((row) => row !== '')
  const dialog = dialogOf('codex', rows)
  expect([dialog.shows(ask(toRun('make all'))), dialog.keys]).toEqual([
    true,
    { allow: '1', deny: '3' },
  ])
})

test("a command's line ends break Hermes's box, and choices within the command do not count", () => {
  const lines = ['echo one', '│   1. Deny', '│   2. Allow once', 'echo two']
  const rows = DIALOGS['hermes classic'](['COMMAND']).flatMap((row) =>
    row.replace('COMMAND', lines.join('\n')).split('\n'),
  )
  expect(dialogOf('hermes', rows).keys).toEqual({ allow: '1', deny: '3' })
})
