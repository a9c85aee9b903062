// npm run dev: the page reloads as it is edited; a change to the main process restarts the app.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { watch } from 'node:fs'
import { join } from 'node:path'
import { installAndBuild } from './build/index.mjs'
import { cacheDir, main, root, SetupError } from './setup/common.mjs'
import { environmentBeforeNpm } from './setup/environment.mjs'
import { withSandbox } from './setup/sandbox.mjs'
import { APP_NEEDS, ensureSystemPackages, hasDisplay } from './setup/system.mjs'

const WATCHED = ['src/main', 'src/shared', 'resources/host']
/** An editor saves in several steps. */
const SETTLE_MS = 200

await main(async () => {
  // State of its own, so that unfinished code never opens your real panes.
  const env = { REPRISE_HOME: join(cacheDir, 'dev-state'), ...environmentBeforeNpm() }
  ensureSystemPackages(APP_NEEDS)
  if (!hasDisplay()) throw new SetupError('There is no display. Try: xvfb-run -a npm run dev')
  const runtime = withSandbox(await installAndBuild(), process.argv.slice(2))
  const { buildApp, buildHost } = await import('./build/bundles.mjs')
  const { createServer } = await import('vite')
  // The build has left it at "production", which turns React's hot reload off.
  process.env.NODE_ENV = 'development'
  const server = await createServer({ configFile: join(root, 'vite.config.ts') })
  const page = (await server.listen()).resolvedUrls?.local[0]

  const args = [...runtime.args, `--dev-page=${page}`, root, ...process.argv.slice(2)]
  /** @type {() => import('node:child_process').ChildProcess} */
  const start = () =>
    spawn(runtime.path, args, { env: { ...env, ...runtime.env }, stdio: 'inherit' }).on(
      'exit',
      // A crash by a signal leaves no code.
      (code) => app.killed || process.exit(code ?? 1),
    )
  let app = start()
  console.log(`State is in ${env.REPRISE_HOME}. Quit the app to end.`)

  /** @type {() => Promise<void>} */
  const restart = async () => {
    await Promise.all([buildHost(), buildApp()])
    // A planned stop, so every pane comes back.
    app.kill('SIGTERM')
    await once(app, 'exit')
    app = start()
  }
  let restarting = Promise.resolve()
  const settled = setTimeout(() => {
    // esbuild has printed its errors, and the app that is running stays.
    if (hasChanged) restarting = restarting.then(restart).catch(() => {})
  }, SETTLE_MS)
  let hasChanged = false
  for (const folder of WATCHED) {
    watch(join(root, folder), { recursive: true }, () => {
      hasChanged = true
      settled.refresh()
    })
  }
})
