import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { root, SetupError } from './common.mjs'

/**
 * Has the built command check that Chromium's sandbox can start, as it does for its own window.
 * @param {import('./electron.mjs').Runtime} runtime
 * @param {string[]} [usersArgs] those that will be passed on to Electron
 * @returns {import('./electron.mjs').Runtime & { env: Record<string, string> }}
 */
export function withSandbox({ path, args }, usersArgs = []) {
  const command = [join(root, 'bin', 'reprise.mjs'), 'prepare-sandbox', '--']
  const words = [...command, path, ...args, ...usersArgs]
  const { status, stdout, stderr } = spawnSync(process.execPath, words, { encoding: 'utf8' })
  if (status !== 0) throw new SetupError(stderr.trimEnd())
  /** @type {{ args: string[], env: Record<string, string> }} */
  const added = JSON.parse(stdout)
  return { path, args: [...args, ...added.args], env: added.env }
}
