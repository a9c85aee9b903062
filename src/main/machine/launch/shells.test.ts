import { expect, test } from 'vitest'
import { recogniseAgent } from '../../agents/command-line'
import { commandOfProcess } from './shells'

test.each([
  ['claude', 'C:\\Users\\Zoë\\.local\\bin\\CLAUDE.EXE'],
  [
    'codex',
    'C:\\Program Files\\nodejs\\node.exe|C:\\npm\\node_modules\\@openai\\codex\\bin\\codex.js',
  ],
  ['hermes', 'C:\\venv\\Scripts\\python.exe|C:\\venv\\Scripts\\hermes.exe'],
  ['claude', 'C:\\Windows\\system32\\cmd.exe|/d|/c|C:\\a b\\claude.cmd'],
])('%s is recognised in the Windows process %s', (id, words) => {
  const command = recogniseAgent(
    commandOfProcess({ argv: [...words.split('|'), '--model', 'a'] }),
    {},
  )
  expect([command.agent.id, command.args]).toEqual([id, ['--model', 'a']])
})
