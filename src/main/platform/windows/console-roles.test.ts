import { expect, test } from 'vitest'
import { assignRoles } from './console-roles'

/** Rows of pid, parent and command, in the order of their starts. The first leads the job. */
function job(...rows) {
  const members = rows.map(([pid, parent, line, more], startOrder) => ({
    ...{ pid, parent, startOrder, argv: line.split(' '), ignoresHangup: false },
    ...{ group: null, foregroundGroup: null, ...more },
  }))
  assignRoles(members[0], members)
  return { front: members[0].foregroundGroup, groups: members.map(({ group }) => group) }
}

test('a shell with no command, or only a window and a console host, is in front', () => {
  const notepad = [8, 4, 'notepad.exe', { ignoresHangup: true }]
  expect(job([4, 1, 'pwsh.exe'], notepad, [12, 4, 'conhost.exe 0x4'])).toEqual({
    front: 4,
    groups: [4, null, null],
  })
})

test("a command and what it starts are one group, in front of its shell's", () => {
  const rows = [
    [4, 1, 'PowerShell.EXE -NoExit -Command x'],
    [8, 4, 'cmd.exe /c claude.cmd'],
    [12, 8, 'node.exe cli.js'],
    [16, 12, 'bash.exe'],
  ]
  expect(job(...rows)).toEqual({ front: 8, groups: [4, 8, 8, 8] })
})

test('a nested shell is in front until it runs a command', () => {
  const shells = [
    [4, 1, 'cmd.exe'],
    [8, 4, 'pwsh.exe -ExecutionPolicy Bypass'],
  ]
  expect(job(...shells).front).toBe(8)
  expect(job(...shells, [12, 8, 'codex.exe']).front).toBe(12)
})

test("only in Git Bash is a process that has lost its parent the shell's command", () => {
  const orphan = [12, 8, 'claude.exe']
  expect(job([4, 1, 'bash.exe -i'], orphan).front).toBe(12)
  expect(job([4, 1, 'cmd.exe'], orphan).front).toBe(4)
  expect(job([4, 1, 'pwsh.exe'], [6, 4, 'bash.exe'], orphan).front).toBe(12)
})

test('an agent that the pane started directly stays in front of its tools', () => {
  expect(job([4, 1, 'claude.exe'], [8, 4, 'git.exe status'])).toEqual({ front: 4, groups: [4, 4] })
})
