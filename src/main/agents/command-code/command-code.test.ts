import { expect, test } from 'vitest'
import { recogniseAgent } from '../command-line'
import { resumeRequest, words } from '../test-support'
import { commandCode } from './descriptor'

test('it is known by its own names, but not as cmd', () => {
  expect(recogniseAgent(['cmdc'], {}).agent).toBe(commandCode)
  expect(recogniseAgent(['cmd'], {})).toBeNull()
})

test('one-shots and subcommands are passed through', () => {
  for (const line of ['-p hello', 'taste push', '--list-models'])
    expect(commandCode.classify(words(line))).toBe('other')
  for (const line of ['', 'hello', '--resume login'])
    expect(commandCode.classify(words(line))).toBe('conversation')
})

test('a fresh start drops the prompt, the session and a withdrawn bypass', () => {
  const request = resumeRequest('hello -r old --yolo -m fast', null, { keepBypass: false })
  expect(commandCode.resume(request).args).toEqual(['-m', 'fast'])
})
