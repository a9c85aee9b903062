import fc from 'fast-check'
import { expect, test } from 'vitest'
import { recogniseAgent, splitEnvironment } from './command-line'
import { joinWords, splitWords } from './words'

const recognise = (line, wrappers = {}) => {
  const command = recogniseAgent(splitEnvironment(splitWords(line)).argv, wrappers)
  return command && [command.agent.id, command.program.join(' '), command.args.join(' ')]
}

test.each([
  ['claude --model m', 'claude', 'claude', '--model m'],
  ['/opt/bin/hermes -p work', 'hermes', '/opt/bin/hermes', '-p work'],
  ['/usr/bin/env -u A B=1 codex resume', 'codex', 'codex', 'resume'],
  ['npx -y @openai/codex@latest -m m', 'codex', 'npx -y @openai/codex@latest', '-m m'],
  [
    'npx -p @anthropic-ai/claude-code claude -c',
    'claude',
    'npx -p @anthropic-ai/claude-code claude',
    '-c',
  ],
  [
    'uvx --from hermes-agent==0.19.0 hermes --tui',
    'hermes',
    'uvx --from hermes-agent==0.19.0 hermes',
    '--tui',
  ],
  [
    'node /lib/node_modules/@openai/codex/bin/codex.js',
    'codex',
    'node /lib/node_modules/@openai/codex/bin/codex.js',
    '',
  ],
  [
    '/venv/bin/python3.12 /venv/bin/hermes chat',
    'hermes',
    '/venv/bin/python3.12 /venv/bin/hermes',
    'chat',
  ],
])('%s is understood', (line, ...expected) => expect(recognise(line)).toEqual(expected))

test.each([
  './start.sh claude',
  'sh -c claude',
  'sudo claude',
  'env -i claude',
  'npx -c claude',
  'vim claude',
  'constructor',
])('%s is not guessed at', (line) => expect(recognise(line)).toBe(null))

test('a declared wrapper is found by its name or its path', () => {
  expect(recognise('./bin/work -m m', { work: 'codex' })).toEqual(['codex', './bin/work', '-m m'])
  expect(recognise('/a/work', { '/b/work': 'codex' })).toBe(null)
})

test('env and assignments become a difference', () => {
  expect(splitEnvironment(['A=1', 'env', '--unset=B', 'C=x=y', 'claude', 'D=2'])).toEqual({
    env: { A: '1', B: null, C: 'x=y' },
    argv: ['claude', 'D=2'],
  })
})

test('any words survive being shown and read back', () => {
  const word = fc.string({ minLength: 1 }).filter((text) => !text.includes('~'))
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(splitWords(joinWords(words))).toEqual(words)
    }),
    { seed: 6 },
  )
})
