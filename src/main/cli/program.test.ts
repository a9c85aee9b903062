import { readdirSync, readFileSync } from 'node:fs'
import type { Command } from 'commander'
import { expect, test } from 'vitest'
import { splitCommands } from '../agents/words'
import { candidates } from './completion'
import { EXAMPLES } from './examples'
import { moveLeadingOptions } from './leading-options'
import { createProgram } from './program'
import { withoutQueries } from './without-queries'

const verbsOf = (command: Command): Command[] =>
  command.commands.length === 0
    ? [command]
    : command
        .createHelp()
        .visibleCommands(command)
        .flatMap((one) => (one.name() === 'help' ? [] : verbsOf(one)))

const pathOf = ({ parent }: Command, name: string) =>
  parent?.parent ? `${parent.name()} ${name}` : name

/** Parses the words for real, and names the verb that would run. */
function verbFor(words: string[]): string {
  const program = createProgram()
  let ran = ''
  for (const verb of verbsOf(program)) {
    verb.action(() => {
      ran = pathOf(verb, verb.name())
    })
  }
  program.parse(moveLeadingOptions(words), { from: 'user' })
  return ran
}

test('every verb has an example, and every example is valid', () => {
  const shown = EXAMPLES.map((example) => verbFor(splitCommands(example, {})[0]))
  const all = verbsOf(createProgram()).map((verb) => pathOf(verb, verb.name()))
  expect(new Set(shown)).toEqual(new Set(all))
})

test("every command in the manual's examples is valid", () => {
  const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)]
  const commands = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) => [...readFileSync(page, 'utf8').matchAll(/```sh\n(.*?)```/gs)])
    .flatMap(([, block]) => block.split('\n'))
    .filter((line) => /(^|[|(] ?|&& )reprise /.test(line.trim()))
    .flatMap((line) => splitCommands(line, { HOME: '/home/user', id: 'an-id' }))
    .filter(([program, first]) => program === 'reprise' && first !== '--version')
  expect(commands.length).toBeGreaterThan(10)
  for (const [, ...words] of commands) {
    // A misspelt verb would pass for a folder to open.
    if (verbFor(words) === 'open') expect(words.join(' ')).toMatch(/^$|^open|[~./]/)
  }
})

test.each([
  ['pa', 'pane'],
  ['host st', 'start stop status'],
  ['--host box pane sl', 'sleep'],
  ['--host ', 'local box'],
  ['pane new --a', '--agent'],
  ['pane new --agent co', 'codex copilot command-code'],
  ['pane wait api --status w', 'working waiting'],
  ['pane send ', 'api p_1 p_2'],
  ['pane send api ', ''],
  ['pane send --host box p_', 'p_1 p_2'],
  ['pane wait api p_', 'p_1 p_2'],
  ['pane queue api --drop ', 'q_1'],
  ['pane queue p_2 --drop ', ''],
  ['pane answer api ', 'allow deny'],
  ['pane answer api deny --question ', 'q_2'],
  ['pane reopen ', 'p_3'],
  ['attach a', 'api'],
  ['remote update ', 'box'],
  ['pane new --cwd ', ''],
  ['pane new -- claude --', ''],
  ['complet', 'completion'],
])('"%s" completes to "%s"', async (line, expected) => {
  const state = {
    panes: {
      p_1: { id: 'p_1', name: 'api', queue: { prompts: [{ id: 'q_1' }] }, question: { id: 'q_2' } },
      p_2: { id: 'p_2', name: 'two\nlines' },
    },
    closedPanes: [{ id: 'p_3' }],
    remotes: [{ name: 'box' }],
  }
  const found = await candidates(createProgram(), line.split(' '), async () => state)
  expect(found.toSorted()).toEqual(expected.split(' ').filter(Boolean).sort())
})

test('an attached terminal gets all output but the queries', () => {
  const queries = ['[6n', '[?996n', '[c', '[>0c', '[>q', '[?2026$p', '[?u', '[18t', 'P$qm\x1b\\']
  const colours = [']11;?\x07', ']4;1;?;2;?\x1b\\', ']52;c;?\x07', ']7501;?\x1b\\']
  const others = 'é日\x1b[1;31m\x1b[>1u\x1b[2 q\x1b]0;what?\x07\x1b]11;#000\x07\x1b]52;c;aGk=\x07'
  for (const query of [...queries, ...colours]) {
    const output = Buffer.from(`${others}\x1b${query}${others}`)
    expect(withoutQueries(output).toString()).toBe(others + others)
  }
})
