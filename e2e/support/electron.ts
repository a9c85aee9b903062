import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeScript } from './files'
import { checkout } from './reprise'
import { quote } from './ssh/account'

/**
 * For an app that a test does not start through Playwright, which turns the sandbox off itself.
 * Chromium's sandbox needs user namespaces, and some machines refuse those to a plain user.
 * @returns a folder for `ELECTRON_OVERRIDE_DIST_PATH`
 */
export function electronWithoutSandbox(scratch: string): string {
  const { path, args } = JSON.parse(readFileSync(join(checkout, 'out/runtime.json'), 'utf8'))
  const command = [path, ...args, '--no-sandbox'].map(quote).join(' ')
  return dirname(writeScript(join(scratch, 'electron/electron'), `exec ${command} "$@"`))
}
