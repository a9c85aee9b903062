import { expect, onTestFinished, test } from 'vitest'
import { recogniseAgent } from '../command-line'
import { setCustomAgents } from '../lookup'
import { resumeRequest, words } from '../test-support'
import { customAgentsSchema } from './definition'
import { customDescriptor } from './descriptor'

const sound = { command: 'tool chat', resume: 'tool chat --id={id}', idField: 'a.b' }
const tool = customDescriptor('tool', customAgentsSchema.parse({ tool: sound }).tool)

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
