import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { put, resumeRequest, scratchFolder } from '../../agents/test-support'
import { commandAndLostPaths, pathRefusal, pathWarnings } from './named-paths'

const stores = { resume: async (agent, request) => agent.resume(request) }

/** The folder, which is also the home, has a file named `here`. */
async function look(line: string, { force = false, container = undefined } = {}) {
  const [name, ...args] = line.split(' ')
  const cwd = scratchFolder()
  put(join(cwd, 'here'), '')
  put(join(cwd, 'sub/below'), '')
  const changes = { cwd, env: { HOME: cwd }, container }
  const request = resumeRequest(args.join(' '), { id: 'ID', store: null }, changes)
  const agent = { descriptor: AGENTS[name], intent: { invocation: request, wrapped: false } }
  const { command, lostPaths } = await commandAndLostPaths(stores, agent, request, force)
  return { cwd, lostPaths, line: command.args.join(' ').replaceAll(cwd, 'CWD') }
}

test.each([
  ['claude --settings gone --model m', '--model m --resume ID'],
  ['claude --settings=~/gone --add-dir gone', '--add-dir gone --resume ID'],
  ['claude --mcp-config here gone {} --verbose', '--mcp-config here {} --verbose --resume ID'],
  ['claude --mcp-config /dev/fd/1', '--resume ID'],
  ['codex -Cgone --search', 'resume ID -C CWD --search'],
  ['gemini --policy here,gone --adminPolicy gone', '--policy here --resume ID'],
  ['qwen --mcp-config gone', '--resume ID'],
  ['kimi --add-dir gone --add-dir sub', '--add-dir sub --session ID'],
  ['pi -e gone -e npm:tool', '-e npm:tool --session ID'],
  ['copilot --additional-mcp-config @gone', '--resume=ID'],
  ['droid --settings gone', '--resume ID'],
])('%s is refused, and resumes anyway with %s', async (typed, forced) => {
  const { lostPaths, line } = await look(typed)
  expect(pathRefusal('It', lostPaths)).toMatch(/gone does not exist|fd\/1 was a pipe/)
  expect(line).toMatch(/gone|fd/)
  const anyway = await look(typed, { force: true })
  expect(anyway.line).toBe(forced)
  expect(pathWarnings('It', anyway.lostPaths)[0]).toContain('is left out')
})

test.each([
  'claude --settings here --mcp-config ~/here {"a":1} --agents {} --debug-file gone',
  'claude --settings <secret> --system-prompt gone',
  'codex -C sub --add-dir below',
  'pi -e https://example.com/tool -e git:example.com/tool --session-dir gone',
  'copilot --additional-mcp-config {} --log-dir gone',
])('%s has lost nothing', async (typed) => expect((await look(typed)).lostPaths).toEqual([]))

test('a path that the agent does without is only a warning', async () => {
  const { cwd, lostPaths } = await look('claude --add-dir gone')
  expect([pathRefusal('It', lostPaths), pathWarnings('It', lostPaths)]).toEqual([
    null,
    [`${cwd}/gone does not exist, so It does without what --add-dir added.`],
  ])
})

test('paths in a container are not looked for here', async () => {
  const container = { prefix: ['docker'], home: '/home/box', mount: '/srv/box', login: {} }
  expect((await look('claude --settings gone', { container })).lostPaths).toEqual([])
})
