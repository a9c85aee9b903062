import { openSync, writeSync } from 'node:fs'
import { ReadStream } from 'node:tty'

const [KEYBOARD, SCREEN] =
  process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty']

/**
 * This process's terminal, opened by name: on Windows, Electron's standard input is not the console.
 * Throws if the process has no terminal.
 */
export function openOwnTerminal(): { input: ReadStream; print(line: string): void } {
  const screen = openSync(SCREEN, 'r+')
  return {
    input: new ReadStream(openSync(KEYBOARD, 'r+')),
    print: (line) => void writeSync(screen, `${line}\r\n`),
  }
}
