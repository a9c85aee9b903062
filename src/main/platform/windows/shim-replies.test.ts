import fc from 'fast-check'
import { expect, test } from 'vitest'
import { replyForCmd, replyForPowerShell } from './shim-replies'
import { awkwardText, passThroughCmd, splitAsProgram } from './test-support/readers'

const SHELL = { PATH: 'C:\\é’日\t', REPRISE_SHELL: 'token' }

/** Runs a batch file of `set` lines, as cmd would. */
function variablesAfter(batch: string) {
  const env = { ...SHELL }
  for (const line of batch.trimEnd().split('\r\n')) {
    const expanded = line.replace(/%%|%(\w+):~(\d+),1%/g, (_, name, at) =>
      name ? env[name][at] : '%',
    )
    const [, name, value] = /^@set (\w+)=(.*)$/s.exec(passThroughCmd(expanded))
    env[name] = value
  }
  return env
}

test('cmd gets any text through a file that reads the same in every code page', () => {
  const property = fc.property(awkwardText, awkwardText, (line, value) => {
    const wanted = { ...SHELL, PATH: `D:\\;${SHELL.PATH}`, HOOK: value }
    const reply = replyForCmd(line, wanted, SHELL)
    expect(reply).toMatch(/^[ -~\r\n]*$/)
    expect(variablesAfter(reply)).toEqual({ ...wanted, REPRISE_RUN: line, REPRISE_SHELL: '' })
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test.each(['ß', '\n'])('cmd is not given %j, which it cannot be told', (text) => {
  expect(() => replyForCmd(text, SHELL, SHELL)).toThrow('cmd cannot be given')
})

test('PowerShell gets the program and its words in ASCII, and loses the token of the shell', () => {
  const property = fc.property(fc.array(awkwardText), (args) => {
    const reply = replyForPowerShell({ file: 'C:\\é.exe', args, env: SHELL }, SHELL)
    expect(reply).toMatch(/^[ -~]*$/)
    const { file, variables } = JSON.parse(reply)
    expect([file, ...splitAsProgram(variables.REPRISE_RUN)]).toEqual(['C:\\é.exe', ...args])
    expect(variables.REPRISE_SHELL).toBe('')
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
