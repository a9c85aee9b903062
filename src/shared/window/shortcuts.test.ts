import { expect, test } from 'vitest'
import { COMMANDS } from './commands'
import { commandForKey, type KeyPress, macAccelerator, shortcutLabel } from './shortcuts'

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
  const labels = Object.values(COMMANDS).flatMap(({ shortcut }) =>
    shortcut ? shortcutLabel(shortcut, false) : [],
  )
  expect(new Set(labels).size).toBe(labels.length)
})

test('shortcuts use Cmd on macOS and Ctrl+Shift elsewhere', () => {
  expect(commandForKey(press('t', 'KeyT', 'cmd'), true)).toBe('tab.new')
  expect(commandForKey(press('t', 'KeyT', 'cmd', 'shift'), true)).toBe('pane.reopen')
  expect(commandForKey(press('T', 'KeyT', 'ctrl', 'shift'), false)).toBe('tab.new')
  expect(commandForKey(press('T', 'KeyT', 'ctrl', 'shift', 'alt'), false)).toBe('pane.reopen')
  expect(macAccelerator({ code: 'ArrowLeft', extra: true })).toBe('Cmd+Shift+Left')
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
