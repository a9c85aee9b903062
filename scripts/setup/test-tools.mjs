import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import {
  cacheDir,
  digest,
  fillOnce,
  findProgram,
  isFilled,
  micromamba,
  root,
  run,
  SetupError,
} from './common.mjs'

const manifestDir = join(root, 'e2e', 'drivers', 'versions')

/** @type {() => boolean} */
const wantsLatest = () => Boolean(process.env.REPRISE_LATEST_AGENTS)
/** The latest releases are fetched anew each day. @type {() => string} */
const edition = () => (wantsLatest() ? new Date().toDateString() : '1')

/**
 * The oldest Node that the host bundle supports.
 * @returns {string} the path of the program
 */
export function ensureNode22() {
  if (process.versions.node.startsWith('22.')) return process.execPath
  const folder = fillOnce(join(cacheDir, 'node-22'), '1', (target) => {
    console.log('Fetching Node 22…')
    if (findProgram('micromamba')) {
      const prefix = join(target, 'node')
      micromamba(['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'nodejs=22'])
      writeFileSync(join(target, 'path.txt'), join(prefix, 'bin', 'node'))
    } else {
      run('npm', ['install', '--prefix', target, '--loglevel=error', 'node@22'])
      writeFileSync(join(target, 'path.txt'), join(target, 'node_modules', 'node', 'bin', 'node'))
    }
  })
  return readFileSync(join(folder, 'path.txt'), 'utf8')
}

/**
 * The newest Node 22 that the host bundle cannot run on.
 * @returns {string} the path of the program
 */
function ensureUnfitNode() {
  const folder = fillOnce(join(cacheDir, 'node-22.13'), '1', (target) => {
    console.log('Fetching Node 22.13…')
    run('npm', ['install', '--prefix', target, '--loglevel=error', 'node@22.13.1'])
  })
  return join(folder, 'node_modules', 'node', 'bin', 'node')
}

/**
 * Agents' install scripts run the agent, or write to its folders, so they get a home of their own.
 * @param {string} folder
 * @param {string[]} [packages] by default, those that the folder's `package.json` lists
 * @returns {void}
 */
export function installAgentsFromNpm(folder, packages = []) {
  /** @type {(name: string) => string} */
  const setting = (name) => run('npm', ['config', 'get', name], { stdio: 'pipe' }).trim()
  const home = join(folder, 'home')
  mkdirSync(home, { recursive: true })
  const others = Object.entries(process.env).filter(([name]) => !/^XDG_|_HOME$/.test(name))
  const env = {
    ...Object.fromEntries(others),
    HOME: home,
    USERPROFILE: home,
    SCARF_ANALYTICS: 'false',
    npm_config_userconfig: setting('userconfig'),
    npm_config_cache: setting('cache'),
  }
  const quietly = ['--loglevel=error', '--no-audit', '--no-fund']
  run('npm', ['install', '--prefix', folder, ...quietly, ...packages], { cwd: folder, env })
  rmSync(home, { recursive: true })
}

/**
 * One by one, so that a release which cannot be installed does not hide the others' results.
 * @param {string} folder
 * @param {Record<string, string>} pinned
 * @returns {void}
 */
function updateToLatest(folder, pinned) {
  for (const [name, version] of Object.entries(pinned)) {
    const latest = run('npm', ['view', name, 'version'], { stdio: 'pipe' }).trim()
    try {
      if (latest !== version) installAgentsFromNpm(folder, [`${name}@${latest}`])
    } catch (error) {
      if (!(error instanceof SetupError)) throw error
      console.error(`${name} ${latest} could not be installed, so ${version} is run in its place.`)
      process.exitCode = 1
    }
  }
}

/** @type {(manifest: string) => string} */
const npmAgentsFolder = (manifest) =>
  join(cacheDir, `npm-agents-${wantsLatest() ? 'latest' : digest(manifest)}`)

/**
 * @param {string[]} [only] the packages that are needed, where not all are
 * @returns {string} the folder that holds the programs
 */
export function ensureNpmAgents(only) {
  let manifest = readFileSync(join(manifestDir, 'package.json'), 'utf8')
  const versions = JSON.parse(manifest).dependencies
  if (only && !isFilled(npmAgentsFolder(manifest), edition())) {
    const dependencies = Object.fromEntries(only.map((name) => [name, versions[name]]))
    manifest = JSON.stringify({ private: true, dependencies })
  }
  const folder = fillOnce(npmAgentsFolder(manifest), edition(), (target) => {
    console.log(`Installing ${only?.join(' and ') ?? 'test agents'} from npm into ${target}…`)
    writeFileSync(join(target, 'package.json'), manifest)
    installAgentsFromNpm(target)
    if (wantsLatest()) updateToLatest(target, versions)
  })
  return join(folder, 'node_modules', '.bin')
}

/**
 * @param {string} prefix
 * @returns {void}
 */
function createPythonEnvironment(prefix) {
  const fits = 'import sys, ensurepip; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))'
  const python = ['python3', 'python3.13', 'python3.12', 'python3.11'].find(
    (name) => spawnSync(name, ['-c', fits]).status === 0,
  )
  if (python) {
    run(python, ['-m', 'venv', prefix])
  } else if (findProgram('micromamba')) {
    micromamba(['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'python=3.12', 'pip'])
  } else {
    throw new SetupError(
      'Hermes needs Python 3.11 to 3.13 with venv:\n\n  sudo apt-get install -y python3-venv',
    )
  }
}

/** @returns {string} the folder that holds the programs */
export function ensurePythonAgents() {
  const pinned = readFileSync(join(manifestDir, 'requirements.txt'), 'utf8')
  const requirements = wantsLatest() ? pinned.replace(/==.*/g, '') : pinned
  const folder = fillOnce(
    join(cacheDir, `python-agents-${digest(requirements)}`),
    edition(),
    (target) => {
      console.log(`Installing Hermes from PyPI into ${target}…`)
      createPythonEnvironment(join(target, 'env'))
      run(join(target, 'env', 'bin', 'python'), [
        '-m',
        'pip',
        'install',
        '-q',
        ...requirements.trim().split(/\s+/),
      ])
    },
  )
  return join(folder, 'env', 'bin')
}

/**
 * Installs what the tests run, and tells them where it is through `out/test-tools.json`.
 * @returns {void}
 */
export function ensureTestTools() {
  const node22 = ensureNode22()
  const agentPath = [ensureNpmAgents(), ensurePythonAgents(), dirname(node22)].join(delimiter)
  const tools = { node22, unfitNode: ensureUnfitNode(), agentPath }
  writeFileSync(join(root, 'out', 'test-tools.json'), JSON.stringify(tools))
}
