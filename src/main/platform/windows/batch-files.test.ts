import fc from 'fast-check'
import { expect, test } from 'vitest'
import { windowsStart } from './batch-files'
import { readPackageShim } from './package-shim'
import { awkwardText, passThroughCmd, splitAsProgram } from './test-support/readers'

const FOLDER = "C:\\Zoë O'Neil & Co\\npm"
const SHIM = `${FOLDER}\\agent.cmd`
const NODE = 'C:\\node\\node.exe'
const NPM_HEAD = [
  '@ECHO off',
  'GOTO start',
  ':find_dp0',
  'SET dp0=%~dp0',
  'EXIT /b',
  ':start',
  'SETLOCAL',
  'CALL :find_dp0',
]

/** What each package manager writes for a script. */
const SHIMS = {
  npm: (script) => [
    ...NPM_HEAD,
    'IF EXIST "%dp0%\\node.exe" (',
    '  SET "_prog=%dp0%\\node.exe"',
    ') ELSE (',
    '  SET "_prog=node"',
    '  SET PATHEXT=%PATHEXT:;.JS;=;%',
    ')',
    `endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" --no-warnings "%dp0%\\${script}" %*`,
  ],
  pnpm: (script) => [
    '@SETLOCAL',
    '@IF NOT DEFINED NODE_PATH (',
    '  @SET "NODE_PATH=C:\\store"',
    ') ELSE (',
    '  @SET "NODE_PATH=C:\\store;%NODE_PATH%"',
    ')',
    '@IF EXIST "%~dp0\\node.exe" (',
    `  "%~dp0\\node.exe" --no-warnings "%~dp0\\${script}" %*`,
    ') ELSE (',
    '  @SET PATHEXT=%PATHEXT:;.JS;=;%',
    `  node --no-warnings "%~dp0\\${script}" %*`,
    ')',
  ],
}

function start(files, args, env = {}) {
  const find = (word) => (word === 'node' ? NODE : word in files ? word : null)
  const read = (file) => `${files[file].join('\r\n')}\r\n`
  return windowsStart({ file: SHIM, args, env }, { find, read })
}

const name = fc.string({ minLength: 1, unit: fc.constantFrom(..."a é@&()'!^-") })

test.each(Object.keys(SHIMS))("%s's shim is passed over, whatever the arguments", (manager) => {
  const property = fc.property(name, fc.array(awkwardText), (folder, given) => {
    const script = `node_modules\\${folder}\\cli.js`
    expect(start({ [SHIM]: SHIMS[manager](script) }, [...given, 'a\nb'])).toMatchObject({
      file: NODE,
      args: ['--no-warnings', `${FOLDER}\\${script}`, ...given, 'a\nb'],
    })
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test("the Node beside a shim comes first, and pnpm's NODE_PATH is kept", () => {
  const files = { [SHIM]: SHIMS.pnpm('cli.js'), [`${FOLDER}\\node.exe`]: [] }
  expect(start(files, [])).toMatchObject({
    file: `${FOLDER}\\node.exe`,
    env: { NODE_PATH: 'C:\\store' },
  })
  expect(start(files, [], { NODE_PATH: 'C:\\$&' }).env.NODE_PATH).toBe('C:\\store;C:\\$&')
})

test("Yarn's shim leads through another to a native program", () => {
  const [inner, program] = [`${FOLDER}\\.bin\\agent.cmd`, `${FOLDER}\\agent\\agent.exe`]
  const files = {
    [SHIM]: ['@"%~dp0\\.bin\\agent.cmd"   %*'],
    [inner]: [...NPM_HEAD, '"%dp0%\\..\\agent\\agent.exe"   %*'],
    [program]: [],
  }
  expect(start(files, ['a&b'])).toEqual({ file: program, args: ['a&b'], env: {} })
})

test('a shim that someone has added a line to is left to cmd', () => {
  const added = fc.constantFrom(
    'set KEY=1',
    'cd \\work',
    'call other.cmd',
    'other %*',
    '"%~dp0\\b.exe" %*',
    'pause',
  )
  const property = fc.property(
    fc.constantFrom('npm', 'pnpm'),
    added,
    fc.nat(20),
    (manager, line, at) => {
      const text = SHIMS[manager]('cli.js').toSpliced(at, 0, line).join('\r\n')
      expect(readPackageShim(text, FOLDER)).toBeNull()
    },
  )
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test.each([
  'echo "%~dp0" %*',
  'call "%~dp0\\a.cmd" %*',
  '"%~dp0\\%ARCH%\\a.exe" %*',
  'claude %*',
  '',
])('%j is no package shim', (text) => expect(readPackageShim(text, FOLDER)).toBeNull())

test('any other batch file gets its arguments as text', () => {
  const property = fc.property(fc.array(awkwardText), (given) => {
    const { args, env } = start({ [SHIM]: ['set KEY=1', 'agent.exe %*'] }, given)
    expect(args.at(-1)).toBe('%REPRISE_BATCH%')
    expect(splitAsProgram(passThroughCmd(env.REPRISE_BATCH))).toEqual([SHIM, ...given])
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test.each([
  ['agent.exe %*', 'a\nb', 'a new line'],
  ['agent.exe %*', 'a'.repeat(9000), 'more than 8000 characters'],
  ['call agent.cmd %*', '%PATH%', '"%"'],
  ['setlocal EnableDelayedExpansion', '!PATH!', '"!"'],
  ['agent.exe "%1"', 'a&b', '"&"'],
])('%s refuses what it would not keep as text', (script, text, cause) => {
  expect(() => start({ [SHIM]: [script] }, [text])).toThrow(
    `${SHIM} is a batch file, and cannot be given arguments with ${cause}`,
  )
})
