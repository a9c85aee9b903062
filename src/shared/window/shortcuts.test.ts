import { expect, test } from 'vitest'
import { COMMAND_IDS } from './commands'
import { commandForKey, type KeyPress, keysFor, keysLabel, parseKeys } from './shortcuts'

function press(key: string, code: string, ...held: string[]): KeyPress {
  return {
    key,
    code,
    ctrlKey: held.includes('ctrl'),
    shiftKey: held.includes('shift'),
    altKey: held.includes('alt'),
    metaKey: held.includes('cmd'),
  }
}

test('no two commands share a shortcut', () => {
  const labels = COMMAND_IDS.flatMap((id) => keysFor(id, false) ?? [])
  expect(labels.map(parseKeys)).toEqual(labels)
  expect(new Set(labels).size).toBe(labels.length)
})

test('shortcuts use Cmd on macOS and Ctrl+Shift elsewhere', () => {
  expect(commandForKey(press('t', 'KeyT', 'cmd'), true)).toBe('tab.new')
  expect(commandForKey(press('t', 'KeyT', 'cmd', 'shift'), true)).toBe('pane.reopen')
  expect(commandForKey(press('T', 'KeyT', 'ctrl', 'shift'), false)).toBe('tab.new')
  expect(commandForKey(press('T', 'KeyT', 'ctrl', 'shift', 'alt'), false)).toBe('pane.reopen')
  expect(keysLabel(keysFor('resize.left', true), true)).toBe('⇧⌘←')
})

test.each([true, false])('plain Ctrl and Alt keys stay with the terminal (macOS: %s)', (isMac) => {
  for (const held of [['ctrl'], ['alt'], ['ctrl', 'alt'], ['alt', 'shift']]) {
    expect(commandForKey(press('w', 'KeyW', ...held), isMac)).toBeUndefined()
  }
})

test('letters follow the layout, unless it has no Latin ones', () => {
  expect(commandForKey(press('W', 'KeyZ', 'ctrl', 'shift'), false)).toBe('pane.close')
  expect(commandForKey(press('Ц', 'KeyW', 'ctrl', 'shift'), false)).toBe('pane.close')
})

test("the user's keys replace a command's own, and win over another's", () => {
  const choices = { 'tab.new': 'shift + control + w', 'pane.zoom': null }
  expect(commandForKey(press('W', 'KeyW', 'ctrl', 'shift'), false, choices)).toBe('tab.new')
  expect(commandForKey(press('T', 'KeyT', 'ctrl', 'shift'), false, choices)).toBeUndefined()
  expect([keysFor('pane.close', false, choices), keysFor('pane.zoom', false, choices)]).toEqual([
    null,
    null,
  ])
})

test.each(['a', 'Shift+A', 'Ctrl+', 'Hyper+A', 'Ctrl+Nothing', ''])('%j is no shortcut', (text) => {
  expect(parseKeys(text)).toBeNull()
})
