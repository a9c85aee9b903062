// npm run demo: installs and builds what the demo needs, then runs it from `demo/`.
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { installAndBuild } from './build/index.mjs'
import { cacheDir, findProgram, main, root, SetupError } from './setup/common.mjs'
import { ensureElectron } from './setup/electron.mjs'
import { ensurePackages } from './setup/packages.mjs'
import { withSandbox } from './setup/sandbox.mjs'
import { APP_NEEDS, ensureSystemPackages, hasDisplay } from './setup/system.mjs'
import { ensureNode22, ensureNpmAgents, ensurePythonAgents } from './setup/test-tools.mjs'

const USAGE = `Try Reprise with the real Hermes, Claude Code and Codex on a mock model.

  npm run demo                        in the window; with no display, as --headless
  npm run demo -- --headless          cuts the power unattended, and prints what the model received
  npm run demo -- --headless --stay   no window, but runs until you quit
  npm run demo -- cut [FOLDER]        cuts the power of a running demo`

const out = join(root, 'out')
const bundleDir = join(out, 'demo')
const BUILD_INPUTS = ['src', 'resources', 'scripts/build']
const BUILD_INPUT_FILES = ['package.json', 'package-lock.json', 'vite.config.ts']

/** Zero for a file that is not there. @type {(path: string) => number} */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

/**
 * A build empties `out/host`, under any Reprise that runs from this checkout, so none is made
 * without need.
 * @param {string[]} marks files that builds write last
 * @returns {boolean}
 */
function isBuilt(...marks) {
  const inputs = BUILD_INPUTS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, String(name))),
  )
  const edited = Math.max(
    ...[...inputs, ...BUILD_INPUT_FILES].map((path) => changedAt(join(root, path))),
  )
  const built = changedAt(join(out, 'host', 'reprise.cjs'))
  return edited < built && marks.some((mark) => changedAt(mark) >= built)
}

/** @returns {Promise<import('./setup/electron.mjs').Runtime>} */
async function buildWithWindow() {
  if (isBuilt(join(out, 'runtime.json'))) return ensureElectron()
  console.log('Building Reprise…')
  return installAndBuild()
}

/**
 * Needs neither Electron nor its system libraries.
 * @returns {Promise<null>}
 */
async function buildHeadless() {
  const mark = join(bundleDir, 'host-built')
  if (isBuilt(join(out, 'runtime.json'), mark)) return null
  console.log('Building Reprise…')
  await (await import('./build/bundles.mjs')).buildHost()
  writeFileSync(mark, '')
  return null
}

/** @returns {Promise<void>} */
async function bundleDemo() {
  const { build, stop } = await import('esbuild')
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['demo/main.ts', 'demo/sweeper.ts', 'demo/power-cut.ts'],
    outdir: bundleDir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
  })
  await stop()
  // Another demo may be reading these files.
  for (const { path, contents } of outputFiles) {
    writeFileSync(`${path}.${process.pid}`, contents)
    renameSync(`${path}.${process.pid}`, path)
  }
}

/**
 * @param {string} name
 * @returns {string} the program's path
 */
function requireProgram(name) {
  const path = findProgram(name)
  if (!path) throw new SetupError(`The demo needs ${name}. Install it, and try again.`)
  return path
}

/**
 * @param {boolean} headless
 * @returns {Promise<import('../demo/tools').Tools>}
 */
async function prepareTools(headless) {
  const [bash, git] = [requireProgram('bash'), requireProgram('git')]
  // A version manager's stand-in for npm would not work in another home.
  const ownNpm = join(dirname(process.execPath), 'npm')
  const npm = existsSync(ownNpm) ? ownNpm : requireProgram('npm')
  if (!headless) ensureSystemPackages(APP_NEEDS)
  // Installers would otherwise keep their downloads in the user's home.
  Object.assign(process.env, {
    npm_config_cache: join(cacheDir, 'downloads', 'npm'),
    npm_config_update_notifier: 'false',
    PIP_CACHE_DIR: join(cacheDir, 'downloads', 'pip'),
    electron_config_cache: join(cacheDir, 'downloads', 'electron'),
    MAMBA_ROOT_PREFIX: join(cacheDir, 'downloads', 'mamba'),
    XDG_CACHE_HOME: join(cacheDir, 'downloads'),
    REPRISE_CACHE: cacheDir,
  })
  try {
    const hermes = join(ensurePythonAgents(), 'hermes')
    const fromNpm = ensureNpmAgents(['@anthropic-ai/claude-code', '@openai/codex'])
    ensurePackages()
    mkdirSync(bundleDir, { recursive: true })
    const electron = await (headless ? buildHeadless() : buildWithWindow())
    const needsNewerNode = headless && Number.parseInt(process.versions.node, 10) < 22
    const node = needsNewerNode ? ensureNode22() : process.execPath
    const agents = { hermes, claude: join(fromNpm, 'claude'), codex: join(fromNpm, 'codex') }
    return { checkout: root, electron, programs: { bash, git, npm, node, ...agents } }
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    const advice = 'A first run needs the network. Run it again to go on from this step.'
    throw new SetupError(`${error.message}\n\nThe demo could not be set up. ${advice}`)
  }
}

/** @returns {{ headless?: boolean, stay?: boolean, help?: boolean, words: string[] }} */
function readArguments() {
  try {
    const flag = /** @type {const} */ ({ type: 'boolean' })
    const options = { headless: flag, stay: flag, help: { ...flag, short: 'h' } }
    const { values, positionals } = parseArgs({ options, allowPositionals: true })
    const isKnown = positionals.length === 0 || (positionals[0] === 'cut' && positionals.length < 3)
    if (!isKnown) throw new Error(`Unknown command '${positionals.join(' ')}'`)
    return { ...values, words: positionals }
  } catch (error) {
    const [cause] = /** @type {Error} */ (error).message.split('. ')
    throw new SetupError(`${cause}.\n\n${USAGE}`)
  }
}

/** @type {() => Promise<typeof import('../demo/main')>} */
const loadDemo = () => import(pathToFileURL(join(bundleDir, 'main.mjs')).href)

await main(async () => {
  const { headless = !hasDisplay(), stay = false, help, words } = readArguments()
  if (help) return console.log(USAGE)
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    throw new SetupError('The demo needs Linux or macOS. On Windows, run it in WSL.')
  }
  if (words[0] === 'cut') {
    if (!existsSync(join(bundleDir, 'main.mjs'))) throw new SetupError('No demo is running.')
    process.exit(await (await loadDemo()).cutRunningDemo(words[1]))
  }

  console.log(`Reprise demo: the real Hermes, Claude Code and Codex, on a mock model.
The agents are kept in ${cacheDir}; the first run takes a few minutes to fetch them.`)
  if (!hasDisplay()) console.log('There is no display, so the demo runs without the window.')
  const tools = await prepareTools(headless)
  tools.electron &&= withSandbox(tools.electron)
  await bundleDemo()
  process.exit(
    await (await loadDemo()).runDemo(tools, headless && !stay ? 'unattended' : 'by-hand'),
  )
})
