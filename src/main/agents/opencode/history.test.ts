import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put } from '../test-support'
import { OpenCodeWriter } from '../test-support/opencode-writer'
import { opencode } from './descriptor'

const { history } = opencode

function stepsOf({ store, id }: OpenCodeWriter) {
  const session = history.scan(store).sessions.find(({ ids }) => ids[0] === id)
  return [...history.read(session, 0)]
}

test('commands, answers and reasons for refusing are what the user typed', () => {
  const writer = new OpenCodeWriter()
  const { id } = writer
  const callAfter = (prompt, tool, state) => {
    const parentID = writer.message(id, { role: 'user' })
    writer.part(id, parentID, { type: 'text', ...prompt })
    writer.part(id, writer.message(id, { role: 'assistant', parentID }), {
      type: 'tool',
      tool,
      state,
    })
  }
  const byUser = { text: 'The following tool was executed by the user', synthetic: true }
  const error =
    'The user rejected permission to use this specific tool call with the following feedback: not on main'
  callAfter(byUser, 'bash', { input: { command: 'make check' }, output: 'ok' })
  callAfter({ text: 'Push' }, 'bash', { input: { command: 'git push' }, error })
  callAfter({ text: 'Ask' }, 'question', { metadata: { answers: [['Oslo']] }, output: 'answered' })
  const typed = stepsOf(writer).flatMap(({ entries }) =>
    entries.filter(({ role }) => role === 'user'),
  )
  expect(typed.map(({ text, isAside }) => (isAside ? `(${text})` : text))).toEqual([
    '(!make check)',
    'Push',
    '(not on main)',
    'Ask',
    '(Oslo)',
  ])
})

test('a damaged row is counted', () => {
  const writer = new OpenCodeWriter()
  const message = writer.message(writer.id, { role: 'assistant' })
  writer.part(writer.id, message, { type: 'tool', tool: 'bash' })
  writer.database.run('UPDATE message SET data = ? WHERE id = ?', '{"role":', message)
  expect(stepsOf(writer)).toMatchObject([{ isDamaged: true }])
})

test('a session of the first format is named, unless the database has it', () => {
  const writer = new OpenCodeWriter()
  writer.turn('first')
  const early = (id) => put(join(writer.store, `storage/session/global/${id}.json`), '{}')
  early(writer.id)
  const left = early('ses_left')
  expect(history.scan(writer.store).unknown).toEqual([left])
})
