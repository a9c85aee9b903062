import { installAndBuild } from './build/index.mjs'
import { main, root, run, SetupError } from './setup/common.mjs'
import { environmentBeforeNpm } from './setup/environment.mjs'
import { withSandbox } from './setup/sandbox.mjs'
import { APP_NEEDS, ensureSystemPackages, hasDisplay } from './setup/system.mjs'

const NO_DISPLAY = `Reprise is built, but there is no display to open its window on.

  On a virtual display:  xvfb-run -a npm start    (Debian packages: xvfb xauth)
  With no window:        node bin/reprise.mjs host start`

await main(async () => {
  // Before the build, which sets NODE_ENV.
  const env = environmentBeforeNpm()
  console.log('To try Reprise with no account, on a mock model: npm run demo')
  ensureSystemPackages(APP_NEEDS)
  const runtime = await installAndBuild()
  if (!hasDisplay()) throw new SetupError(NO_DISPLAY)
  const usersArgs = process.argv.slice(2)
  const electron = withSandbox(runtime, usersArgs)
  run(electron.path, [...electron.args, root, ...usersArgs], { env: { ...env, ...electron.env } })
})
