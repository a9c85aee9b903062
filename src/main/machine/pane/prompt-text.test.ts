import { expect, test } from 'vitest'
import { AGENTS } from '../../agents/registry'
import { promptProblem } from './prompt-text'

test.each([
  ['claude', 'exit', 'as a command'],
  ['opencode', ':q', 'as a command'],
  ['codex', '?', 'as a command'],
  ['hermes', 'what does {!rm -rf x} do?', 'shell command'],
  ['omp', '$ print(1)', 'as a command'],
  ['omp', 'c', 'as a command'],
  ['omp', `${'line\n'.repeat(99)}end`, 'paste of 100 lines'],
] as const)('%s is not sent "%s"', (agent, text, cause) => {
  expect(promptProblem(text, AGENTS[agent])).toContain(cause)
})

test.each([
  ['claude', 'exit the loop early'],
  ['claude', 'what does {!rm -rf x} do?'],
  ['hermes', 'what does { !done } do?'],
  ['omp', '$HOME is wrong'],
  ['omp', `${'line\n'.repeat(98)}end`],
] as const)('%s is sent "%s"', (agent, text) => {
  expect(promptProblem(text, AGENTS[agent])).toBeNull()
})
