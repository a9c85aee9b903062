import fc from 'fast-check'
import { expect, test } from 'vitest'
import { windowsLines } from './command-lines'
import { quoteForCmd, quoteForProgram, withoutCmdQuotes } from './quote'
import { awkwardText, passThroughCmd, splitAsProgram } from './test-support/readers'

const words = fc.array(awkwardText, { minLength: 1 })
const holds = (check) => fc.assert(fc.property(words, check), { seed: 1, numRuns: 1000 })

test('a program gets the words that were quoted for it', () => {
  holds((given) => {
    const all = [...given, 'two\nlines', '"a" and "b"']
    expect(splitAsProgram(all.map(quoteForProgram).join(' '))).toEqual(all)
  })
})

test('cmd finds no command in quoted words, and passes them on whole', () => {
  holds((given) => {
    expect(splitAsProgram(passThroughCmd(given.map(quoteForCmd).join(' ')))).toEqual(given)
  })
})

test('words that are joined for showing split into the same words', () => {
  holds((given) => {
    expect(windowsLines.split(windowsLines.join(given))).toEqual(given)
  })
})

test.each([
  ['C:\\npm\\claude.cmd --model opus', ['C:\\npm\\claude.cmd', '--model', 'opus']],
  [
    '"C:\\Program Files (x86)\\a.exe" --dir="C:\\b c\\"',
    ['C:\\Program Files (x86)\\a.exe', '--dir=C:\\b c\\'],
  ],
  ["C:\\Users\\O'Neil\\a.exe \\\\server\\c$", ["C:\\Users\\O'Neil\\a.exe", '\\\\server\\c$']],
  ["& 'C:\\a b\\c.exe' '$5 & 6'", ['C:\\a b\\c.exe', '$5 & 6']],
  ['', []],
  ...['a | b', 'a; b', 'a > b', 'a & b', 'a $env:B', '%APPDATA%\\a', 'a "b'].map((line) => [
    line,
    null,
  ]),
])('the line %s', (line, expected) => {
  expect(windowsLines.split(line)).toEqual(expected)
})

const command = {
  cwd: "C:\\Zoë's [work]",
  variables: [['MODE', 'a']],
  argv: ['C:\\a b\\claude.exe', '--name', 'a&b'],
}

test.each([
  [
    null,
    "cd -LiteralPath 'C:\\Zoë''s [work]'; if ($?) { $" +
      "{env:MODE} = 'a'; & 'C:\\a b\\claude.exe' --name 'a&b' }",
  ],
  [
    'C:\\Windows\\CMD.EXE',
    'cd /d "C:\\Zoë\'s [work]" && set "MODE=a" && "C:\\a b\\claude.exe" --name "a&b"',
  ],
  [
    'C:\\Git\\bin\\bash.exe',
    "cd 'C:\\Zoë'\\''s [work]' && env MODE=a 'C:\\a b\\claude.exe' --name 'a&b'",
  ],
])('a command to copy into %s', (shell, expected) => {
  expect(windowsLines.inFolder(command, shell)).toBe(expected)
})

test("arguments that are copied into cmd's prompt name no variable and no command", () => {
  holds((given) => {
    const line = windowsLines.inFolder({ cwd: 'C:\\', variables: [], argv: ['a', ...given] }, 'cmd')
    const typed = line.replace('cd /d "C:\\" && ', '')
    expect(typed).not.toContain('%PATH%')
    expect(splitAsProgram(passThroughCmd(typed))).toEqual(['a', ...given])
  })
})

test('the words of a batch file that Windows started through cmd are told apart', () => {
  const line = 'C:\\Windows\\system32\\cmd.exe /c ""C:\\a b\\claude.cmd" --name "c d""'
  expect(splitAsProgram(withoutCmdQuotes(line)).slice(2)).toEqual([
    'C:\\a b\\claude.cmd',
    '--name',
    'c d',
  ])
  expect(withoutCmdQuotes('cmd /c "C:\\a b\\c.cmd"')).toBe('cmd /c "C:\\a b\\c.cmd"')
})
