import { expect, test } from 'vitest'
import { senderAmong } from './hook-sender'

const chain = (...lines: string[]) => lines.map((line, at) => ({ pid: at, argv: line.split('|') }))
const CMD = 'C:\\Windows\\System32\\CMD.EXE|/d|/c|%REPRISE_HOOK%'

test('the sender is the nearest process that is not a shell', () => {
  const agent = 'C:\\Users\\Zoë O’Neil\\claude.exe'
  expect(senderAmong(chain(CMD, agent))).toBe(1)
  expect(senderAmong(chain(CMD, 'pwsh|-Command|x', 'bash.exe|-c|x', agent))).toBe(3)
})

test('an agent that another agent runs is its own sender', () => {
  expect(senderAmong(chain(CMD, 'claude.exe|-p', 'bash.exe|-c|claude', 'claude.exe'))).toBe(1)
})

test('an agent that is a script is the outermost shell of its launch', () => {
  expect(senderAmong(chain(CMD, 'pwsh.exe|-File|agent.ps1'))).toBe(1)
  expect(senderAmong([])).toBeNull()
})

test("a worker's hooks are its parent's", () => {
  const ancestors = chain(CMD, 'droid.exe|exec|--input-format|stream-jsonrpc', 'droid.exe')
  expect(senderAmong(ancestors, ' exec --input-format stream-jsonrpc')).toBe(2)
  expect(senderAmong(ancestors)).toBe(1)
})
