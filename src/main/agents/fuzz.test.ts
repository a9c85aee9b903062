// Whatever an agent sends or writes, the code that reads it answers and does not throw.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseLine } from './kit/line-reader'
import { AGENTS } from './registry'
import { splitCommands } from './words'

const FIELDS = [
  ...['hook_event_name', 'session_id', 'sessionId', 'transcript_path', 'source', 'reason'],
  ...['event', 'type', 'cwd', 'prompt', 'title', 'notification_type', 'permission_mode'],
]
const VALUES = ['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd', 'Notification', 'clear']
const ODD_NAMES = ['__proto__', 'constructor', 'toString']

const payload = fc.oneof(
  fc.jsonValue(),
  fc.dictionary(
    fc.constantFrom(...FIELDS),
    fc.oneof(fc.constantFrom(...VALUES, ...ODD_NAMES), fc.uuid(), fc.jsonValue({ maxDepth: 1 })),
    { minKeys: 4 },
  ),
)
const word = fc.oneof(
  fc.constantFrom(
    '--',
    '-',
    '-r',
    '--resume',
    '--resume=',
    '-p',
    '--model',
    'resume',
    ...ODD_NAMES,
  ),
  fc.string({ unit: 'binary' }),
)

test.each(Object.values(AGENTS))('$name reads any payload and any arguments', (agent) => {
  const property = fc.property(payload, fc.array(word), (sent, args) => {
    expect(JSON.parse(JSON.stringify(agent.readEvent(sent)))).toEqual(agent.readEvent(sent))
    expect(agent.classify(args)).toBeTypeOf('string')
    expect(agent.bypassFlag(args) ?? '').toBeTypeOf('string')
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('a whole line survives whatever was cut before it', () => {
  const line = fc
    .dictionary(fc.stringMatching(/^[a-z]+$/), fc.jsonValue())
    .map((value) => JSON.stringify(value))
  const property = fc.property(line, line, fc.nat(), (cut, whole, at) => {
    const { values } = parseLine(cut.slice(0, at % cut.length) + whole)
    expect(values).toEqual([JSON.parse(whole)])
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

test('any text gives objects or is marked as damaged', () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}[]":,\\/*#a1 \r\0\ufeff') })
  const property = fc.property(text, (line) => {
    const { values, isDamaged } = parseLine(line)
    for (const value of values) expect(value.constructor).toBe(Object)
    if (values.length === 0 && /^\s*[{["a1]/.test(line)) expect(isDamaged).toBe(true)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test('whatever is typed after a program, the line starts with that program', () => {
  const rest = fc.string({ unit: fc.constantFrom(...'{}$()"\'\\;|&#*~ a:-', 'constructor') })
  const property = fc.property(rest, (text) => {
    expect(splitCommands(`wrapper ${text}`, {})[0][0]).toBe('wrapper')
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
