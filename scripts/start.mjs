import { delimiter } from 'node:path'
import { installAndBuild } from './build/index.mjs'
import { main, root, run, SetupError } from './setup/common.mjs'
import { APP_NEEDS, ensureSystemPackages, hasDisplay } from './setup/system.mjs'

const NO_DISPLAY = `Reprise is built, but there is no display to open its window on.

  On a virtual display:  xvfb-run -a npm start    (Debian packages: xvfb xauth)
  With no window:        node bin/reprise.mjs host start`

/**
 * The user's own environment, for their panes: without what npm adds, which upsets version managers.
 * @returns {NodeJS.ProcessEnv}
 */
function environmentBeforeNpm() {
  const added = /^(npm_|(NODE|COLOR|INIT_CWD|ELECTRON_RUN_AS_NODE)$)/
  const entries = Object.entries(process.env).map(([name, value = '']) => {
    if (name.toUpperCase() !== 'PATH') return [name, value]
    const folders = value.split(delimiter)
    // npm puts its folders in front, ending with this one.
    const last = folders.findIndex((folder) => folder.endsWith('node-gyp-bin'))
    return [name, folders.slice(last + 1).join(delimiter)]
  })
  return Object.fromEntries(entries.filter(([name = '']) => !added.test(name)))
}

await main(async () => {
  // Before the build, which sets NODE_ENV.
  const env = environmentBeforeNpm()
  ensureSystemPackages(APP_NEEDS)
  const runtime = await installAndBuild()
  if (!hasDisplay()) throw new SetupError(NO_DISPLAY)
  run(runtime.path, [...runtime.args, root, ...process.argv.slice(2)], { env })
})
