// npm test [-- STAGE [ARGS…]]: every stage, or one with arguments for its tool.
// With --require-privileged, a machine that cannot run the @privileged tests fails the run.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { installAndBuild } from './build/index.mjs'
import { main, root, run, SetupError } from './setup/common.mjs'
import { provideExtraTools } from './setup/extra-tools.mjs'
import { makeInstalls } from './setup/installs.mjs'
import { loopbackOnly, missingPrivileges, ownMounts } from './setup/privileges.mjs'
import { provideReleasedBuild } from './setup/released-build.mjs'
import {
  APP_NEEDS,
  DISPLAY_NEEDS,
  ensureSystemPackages,
  hasDisplay,
  STAGE_NEEDS,
  TEST_NEEDS,
} from './setup/system.mjs'
import { ensureTestTools } from './setup/test-tools.mjs'
import { ensureWine } from './setup/wine/index.mjs'

/** @type {(...parts: string[]) => string} */
const tool = (...parts) => join(root, 'node_modules', ...parts)

const PLAYWRIGHT = tool('@playwright', 'test', 'cli.js')
const OWN_FLAGS = ['--latest', '--require-privileged']

/**
 * Tells the tests whether the `@privileged` group can run.
 * @param {boolean} isRequired
 * @returns {void}
 */
function checkPrivileges(isRequired) {
  const missing = missingPrivileges()
  if (missing && isRequired) throw new SetupError(missing)
  process.env.REPRISE_MISSING_PRIVILEGES = missing ?? ''
}

/**
 * @param {string} text part of a spec's name, or of a title
 * @param {string[]} args for Playwright
 * @returns {boolean} whether the arguments pick any such test
 */
function picks(text, args) {
  const list = [PLAYWRIGHT, 'test', '--list', ...args]
  return spawnSync(process.execPath, list, { cwd: root, encoding: 'utf8' }).stdout.includes(text)
}

await main(async () => {
  const [chosen, ...extra] = process.argv.slice(2).filter((word) => !OWN_FLAGS.includes(word))
  if (process.argv.includes('--latest')) process.env.REPRISE_LATEST_AGENTS = '1'
  const runsApp = !['lint', 'imports', 'unused', 'types', 'unit'].includes(chosen ?? '')
  const forApp = [...TEST_NEEDS, ...(hasDisplay() ? [] : DISPLAY_NEEDS)]
  ensureSystemPackages([
    ...APP_NEEDS,
    ...(runsApp ? forApp : []),
    ...(STAGE_NEEDS[chosen ?? ''] ?? []),
  ])
  // Every test of an install is in the group, and so is every test under Wine.
  const isAllPrivileged = chosen === 'install' || chosen === 'windows'
  if (runsApp) checkPrivileges(process.argv.includes('--require-privileged') || isAllPrivileged)
  const runtime = await installAndBuild()
  if (runsApp) ensureTestTools()
  if (chosen === 'windows') ensureWine()
  if (chosen === 'install') process.env.REPRISE_INSTALLS ??= makeInstalls()
  if (chosen === 'e2e' || !chosen) {
    Object.assign(
      process.env,
      provideExtraTools((tag) => Boolean(chosen) && picks(tag, extra)),
    )
  }
  if (chosen === 'e2e') {
    Object.assign(
      process.env,
      provideReleasedBuild(() => picks('released-build.spec.ts', extra)),
    )
  }

  const display = hasDisplay() ? [] : ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24']
  const node = process.execPath
  const playwright = [...ownMounts(), ...loopbackOnly(), ...display, node, PLAYWRIGHT, 'test']
  /** @type {Record<string, { command: string[], env?: NodeJS.ProcessEnv }>} */
  const stages = {
    lint: {
      command: [node, tool('@biomejs', 'biome', 'bin', 'biome'), 'ci', '--error-on-warnings'],
    },
    imports: { command: [node, tool('dependency-cruiser', 'bin', 'dependency-cruise.mjs'), 'src'] },
    unused: { command: [node, tool('knip', 'bin', 'knip.js')] },
    types: { command: [node, tool('typescript', 'bin', 'tsc')] },
    // Under the app's own Node: SQLite needs 22 or newer, and PTYs differ between versions.
    unit: {
      command: [runtime.path, tool('vitest', 'vitest.mjs'), 'run'],
      env: { ELECTRON_RUN_AS_NODE: '1' },
    },
    e2e: { command: playwright },
    conformance: { command: [...playwright, '--config', join(root, 'e2e', 'conformance')] },
    install: { command: [...playwright, '--config', join(root, 'e2e', 'install')] },
    windows: { command: [...playwright, '--config', join(root, 'e2e', 'windows')] },
    load: { command: [...playwright, '--config', join(root, 'e2e', 'trials')] },
    pictures: { command: [...playwright, '--config', join(root, 'e2e', 'pictures')] },
    bench: { command: [...playwright, '--config', join(root, 'bench')] },
  }

  for (const name of chosen ? [chosen] : ['lint', 'imports', 'unused', 'types', 'unit', 'e2e']) {
    const stage = stages[name]
    if (!stage) throw new SetupError(`No stage "${name}". Use ${Object.keys(stages).join(', ')}.`)
    console.log(`\n── ${name}`)
    const fewer = !chosen && name === 'e2e' ? ['--grep-invert', '@long'] : []
    const [program = node, ...args] = [...stage.command, ...fewer, ...extra]
    run(program, args, { env: { ...process.env, ...stage.env } })
  }
})
