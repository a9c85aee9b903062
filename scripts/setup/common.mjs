// Set-up runs before any package is installed, so it uses Node's own modules alone.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** @type {{ version: string, description: string, devDependencies: { electron: string } }} */
export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

export const cacheDir =
  process.env.REPRISE_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'reprise-dev')

export const isRoot = process.getuid?.() === 0

/** A failure that the user can mend; it is printed without a stack. */
export class SetupError extends Error {}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : ['']
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => existsSync(path))
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string} standard output, where the options pipe it
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, {
    cwd: root,
    stdio: 'inherit',
    maxBuffer: 64 * 1024 * 1024,
    // npm is a batch file on Windows, and those only start through a shell.
    shell: process.platform === 'win32' && program === 'npm',
    ...options,
  })
  if (result.status !== 0) {
    const cause = result.error?.message ?? `exit status ${result.status ?? result.signal}`
    throw new SetupError(`"${[program, ...args].join(' ')}" failed: ${cause}`)
  }
  return String(result.stdout ?? '')
}

/**
 * micromamba lists each new environment in `~/.conda`, and has no switch against that. It therefore
 * gets a home in the cache, and is told where the user's settings are.
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string} standard output, where the options pipe it
 */
export function micromamba(args, options = {}) {
  const home = join(cacheDir, 'downloads', 'micromamba')
  mkdirSync(home, { recursive: true })
  const files = { CONDARC: join(homedir(), '.condarc'), MAMBARC: join(homedir(), '.mambarc') }
  // micromamba aborts when told of a file that is not there.
  const settings = Object.fromEntries(Object.entries(files).filter(([, path]) => existsSync(path)))
  return run('micromamba', args, { env: { ...settings, ...process.env, HOME: home }, ...options })
}

/**
 * @param {...(string | Buffer)} parts
 * @returns {string}
 */
export function digest(...parts) {
  const hash = createHash('sha256')
  for (const part of parts) hash.update(part)
  return hash.digest('hex').slice(0, 12)
}

/**
 * Whether `fillOnce` has finished this folder with this stamp.
 * @param {string} folder
 * @param {string} stamp
 * @returns {boolean}
 */
export function isFilled(folder, stamp) {
  const stampFile = join(folder, '.complete')
  return existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp
}

/**
 * Runs `fill` on an empty folder unless an earlier run with the same stamp finished.
 * @param {string} folder
 * @param {string} stamp
 * @param {(folder: string) => void} fill
 * @returns {string} the folder
 */
export function fillOnce(folder, stamp, fill) {
  if (isFilled(folder, stamp)) return folder
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  fill(folder)
  writeFileSync(join(folder, '.complete'), stamp)
  return folder
}

/**
 * @param {() => void | Promise<void>} body
 * @returns {Promise<void>}
 */
export async function main(body) {
  try {
    await body()
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(`\n${error.message}`)
    process.exitCode = 1
  }
}
