import { expect, test } from 'vitest'
import { parseSettings } from './parse-settings'

const sound = { command: 'tool chat', resume: 'tool chat --id={id}', idField: 'a.b' }
const read = (settings) => parseSettings(JSON.stringify(settings))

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
