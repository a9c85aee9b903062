import { installAndBuild } from './build/index.mjs'
import { main, root, run, SetupError } from './setup/common.mjs'
import { APP_NEEDS, ensureSystemPackages, hasDisplay } from './setup/system.mjs'

const NO_DISPLAY = `Reprise is built, but there is no display to open its window on.

  On a virtual display:  xvfb-run -a npm start    (Debian packages: xvfb xauth)
  With no window:        node bin/reprise.mjs host start`

await main(async () => {
  ensureSystemPackages(APP_NEEDS)
  const runtime = await installAndBuild()
  if (!hasDisplay()) throw new SetupError(NO_DISPLAY)
  // npm's own variables would otherwise reach every pane, where they upset version managers.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|ELECTRON_RUN_AS_NODE$)/.test(name)),
  )
  run(runtime.path, [...runtime.args, root, ...process.argv.slice(2)], { env })
})
