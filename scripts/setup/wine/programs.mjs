// The Windows builds of what the tests run. Under Wine each is a folder in `C:\tools`.
import { copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir, fillOnce, micromamba, root, run } from '../common.mjs'

const toolsDir = join(cacheDir, 'wine-tools')
const versionsDir = join(root, 'e2e', 'drivers', 'versions')
/** MSYS's bash stands for Git Bash, which is built from it. */
const FROM_CONDA = { node: 'nodejs=22', powershell: 'powershell=7', msys: 'm2-bash' }
const PYTHON = '3.12'
const CLAUDE_CODE = '@anthropic-ai/claude-code'

/**
 * @param {string} prefix
 * @param {string[]} packages
 * @param {string} [platform]
 * @returns {void}
 */
function installFromConda(prefix, packages, platform = 'win-64') {
  console.log(`Installing ${packages.join(', ')} into ${prefix}…`)
  // The packages ask for a version of Windows, which micromamba cannot find out here.
  process.env.CONDA_OVERRIDE_WIN = '10'
  // micromamba wants to make the folder itself.
  rmSync(prefix, { recursive: true, force: true })
  const from = ['--platform', platform, '-c', 'conda-forge']
  micromamba(['create', '-y', '-q', '-p', prefix, ...from, ...packages])
}

/**
 * pip picks dependencies for the system that it runs on. uv can pick them for another.
 * @param {string} folder
 * @param {string} requirement
 * @returns {void}
 */
function installHermes(folder, requirement) {
  installFromConda(folder, [`python=${PYTHON}`])
  const installer = join(folder, 'installer')
  installFromConda(installer, ['uv', `python=${PYTHON}`], 'linux-64')
  run(join(installer, 'bin', 'uv'), [
    ...['pip', 'install', '--quiet', '--no-cache', '--native-tls', '--compile-bytecode'],
    ...['--python', join(installer, 'bin', 'python')],
    ...['--python-platform', 'x86_64-pc-windows-msvc'],
    ...['--target', join(folder, 'Lib', 'site-packages'), requirement],
  ])
  rmSync(installer, { recursive: true })
  const fix = 'sitecustomize.py'
  copyFileSync(new URL(fix, import.meta.url), join(folder, 'Lib', 'site-packages', fix))
}

/**
 * Lays the package out as `npm install --global` does on Windows, with npm's own shims.
 * @param {string} folder
 * @param {string} version
 * @returns {void}
 */
function installClaudeCode(folder, version) {
  console.log(`Installing Claude Code into ${folder}…`)
  const forWindows = ['--os=win32', '--cpu=x64', '--ignore-scripts', '--no-bin-links']
  const quietly = ['--loglevel=error', '--no-audit', '--no-fund']
  run('npm', [
    'install',
    '--prefix',
    folder,
    ...forWindows,
    ...quietly,
    `${CLAUDE_CODE}@${version}`,
  ])
  // The package's install script would do this.
  const installed = join(folder, 'node_modules', CLAUDE_CODE)
  const program = join(installed, 'bin', 'claude.exe')
  renameSync(join(`${installed}-win32-x64`, 'claude.exe'), program)
  const cmdShim = join(toolsDir, 'node', 'node_modules', 'npm', 'node_modules', 'cmd-shim')
  const makeShims = 'const [, tool, from, to] = process.argv; require(tool)(from, to)'
  run(process.execPath, ['--eval', makeShims, cmdShim, program, join(folder, 'claude')])
}

/** @returns {string} the folder that becomes `C:\tools` */
export function ensureWindowsPrograms() {
  /** @type {(name: string, stamp: string, install: (folder: string, stamp: string) => void) => void} */
  const ensure = (name, stamp, install) =>
    void fillOnce(join(toolsDir, name), stamp, (folder) => install(folder, stamp))
  /** @type {(name: string) => string} */
  const pinned = (name) => readFileSync(join(versionsDir, name), 'utf8')

  for (const [name, spec] of Object.entries(FROM_CONDA))
    ensure(name, spec, (folder) => installFromConda(folder, [spec]))
  ensure('npm', JSON.parse(pinned('package.json')).dependencies[CLAUDE_CODE], installClaudeCode)
  ensure('python', pinned('requirements.txt').trim(), installHermes)
  return toolsDir
}
