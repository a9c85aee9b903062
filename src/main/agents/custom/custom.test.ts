import { expect, onTestFinished, test } from 'vitest'
import { parseSettings } from '../../server/settings/settings'
import { recogniseAgent } from '../command-line'
import { setCustomAgents } from '../lookup'
import { resumeRequest, words } from '../test-support'
import { customDescriptor } from './descriptor'

const sound = { command: 'tool chat', resume: 'tool chat --id={id}', idField: 'a.b' }
const read = (settings) => parseSettings(JSON.stringify(settings))
const tool = customDescriptor(
  'tool',
  read({ customAgents: { tool: sound } }).settings.customAgents.tool,
)

test.each([
  [{ tool: { ...sound, resume: 'tool --last' } }, 'tool.resume": must contain {id}'],
  [{ tool: { ...sound, resume: 'other {id}' } }, 'tool.resume": must start with the same program'],
  [
    { tool: { command: 'python a.py', resume: 'python b.py {id}' } },
    'tool.resume": must start with the same program',
  ],
  [{ tool: { ...sound, command: 'tool | tee' } }, 'tool.command": must be one command'],
  [
    { tool: { command: 'claude', resume: 'claude -r {id}' } },
    'starts Claude Code, which is built in',
  ],
  [{ tool: { ...sound, transcript: '~/x' } }, 'tool.transcript": must contain {id}'],
  [{ tool: { ...sound, resmue: 'x' } }, 'resmue'],
  [{ tool: { command: 'tool' } }, 'tool.resume"'],
  [{ codex: sound }, 'codex": is the name of a built-in agent'],
  [{ 'My Tool': sound }, 'lower-case letters'],
])('%j is refused', (customAgents, problem) => {
  expect(read({ customAgents }).problems).toEqual([expect.stringContaining(problem)])
})

test.each([
  [{ agent: 'nobody' }, '"nobody" is not one of'],
  [{ agent: 'codex', prefix: 'docker exec -it box' }, 'home": goes together with "prefix"'],
  [{ agent: 'codex', prefix: 'box', home: 'relative' }, 'home": must be a full path'],
])('the launcher %j is refused', (launcher, problem) => {
  expect(read({ launchers: { Mine: launcher } }).problems).toEqual([
    expect.stringContaining(problem),
  ])
})

test.each([['--flag'], ['../up'], ['a/b'], ['a b'], [''], [null], [{}]])('%j is no id', (id) => {
  expect(tool.readEvent({ a: { b: id } })).toBeNull()
})

test('a resume is the template alone, and names the flags that it leaves out', () => {
  const { session } = tool.readEvent({ a: { b: 42 } })
  const parts = tool.resume(resumeRequest('chat --fast a prompt', session))
  expect(parts).toMatchObject({ args: ['chat', '--id=42'], dropped: ['--fast'] })
  expect(tool.requestedSession(parts.args)).toBe('42')
  expect(tool.resume(resumeRequest('chat --id=42', null))).toEqual({ args: ['chat'], env: {} })
})

test('one that an interpreter runs is known by its script', () => {
  setCustomAgents({
    tool: { command: words('python tool.py'), resume: words('python tool.py {id}') },
  })
  onTestFinished(() => setCustomAgents({}))
  expect(recogniseAgent(words('/usr/bin/python tool.py 7'), {})).toMatchObject({ args: ['7'] })
  expect(recogniseAgent(words('python other.py'), {})).toBeNull()
})
