// The last release's host bundle, for the tests that run it beside this build.
import { spawnSync } from 'node:child_process'
import { mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir, fillOnce, isFilled, root, run, SetupError } from './common.mjs'
import { environmentBeforeNpm } from './environment.mjs'

/** Version 0.1.0. */
const COMMIT = '9f97c85b8260d01dcaf67301bdbc70f0499e7e2d'

const folder = join(cacheDir, `released-${COMMIT.slice(0, 12)}`)
const BUILD_HOST = "await (await import('./scripts/build/bundles.mjs')).buildHost()"

/**
 * Builds with the commit's own scripts and locked packages, and keeps only the bundle.
 * @returns {void}
 */
function build() {
  if (spawnSync('git', ['cat-file', '-e', COMMIT], { cwd: root }).status !== 0) {
    throw new SetupError(
      `This checkout lacks commit ${COMMIT}, the last release. In a shallow clone, run "git fetch --unshallow".`,
    )
  }
  console.log(`Building the last release into ${folder}…`)
  const [archive, source] = [join(folder, 'source.tar'), join(folder, 'source')]
  const inSource = { cwd: source, env: environmentBeforeNpm() }
  mkdirSync(source)
  run('git', ['archive', '--output', archive, COMMIT])
  run('tar', ['-xf', archive], inSource)
  run('npm', ['ci', '--ignore-scripts', '--include=dev', '--loglevel=error'], inSource)
  run(process.execPath, ['--input-type=module', '--eval', BUILD_HOST], inSource)
  renameSync(join(source, 'out', 'host'), join(folder, 'host'))
  for (const path of [archive, source]) rmSync(path, { recursive: true })
}

/**
 * The build needs the network, which the tests do not have, so it comes before them.
 * A failure is left for the tests that need the bundle to report.
 * @param {() => boolean} isNeeded asked only if the bundle is not yet built
 * @returns {NodeJS.ProcessEnv} variables that tell the tests where the bundle is, or why there is none
 */
export function provideReleasedBuild(isNeeded) {
  if (!isFilled(folder, COMMIT) && !isNeeded()) return {}
  try {
    return { REPRISE_RELEASED_BUNDLE: join(fillOnce(folder, COMMIT, build), 'host') }
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    return { REPRISE_RELEASED_PROBLEM: error.message }
  }
}
