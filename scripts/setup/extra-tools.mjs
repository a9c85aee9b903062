// Programs that only a few tests run: what people load into their shells, and Amp.
import { copyFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir, fillOnce, isFilled, micromamba, run, SetupError } from './common.mjs'
import { ensurePythonAgents, installAgentsFromNpm } from './test-tools.mjs'

/** No registry has bash-preexec itself. Its author's `bashhub`, on PyPI, carries these versions. */
const PREEXEC_CARRIERS = { '0.4.1': 'bashhub==3.1.0', '0.7.0': 'bashhub==3.2.0' }
const FROM_CONDA = ['starship=1.24.2', 'mise=2026.4.3']
const AMP = '@ampcode/cli@0.0.1790142911-g7618fb'

/** @returns {string} a folder with one file for each version, such as `0.7.0.sh` */
function ensureBashPreexec() {
  return fillOnce(join(cacheDir, 'bash-preexec'), JSON.stringify(PREEXEC_CARRIERS), (folder) => {
    const [python, target] = [join(ensurePythonAgents(), 'python'), join(folder, 'carrier')]
    for (const [version, carrier] of Object.entries(PREEXEC_CARRIERS)) {
      run(python, ['-m', 'pip', 'install', '-q', '--no-deps', '--target', target, carrier])
      const script = join(target, 'bashhub', 'shell', 'deps', 'bash-preexec.sh')
      copyFileSync(script, join(folder, `${version}.sh`))
      rmSync(target, { recursive: true })
    }
  })
}

/**
 * @param {string} folder
 * @returns {void}
 */
function installFromConda(folder) {
  const prefix = join(folder, 'env')
  micromamba(['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...FROM_CONDA])
}

/**
 * @param {string} folder
 * @returns {void}
 */
function installAmp(folder) {
  installAgentsFromNpm(folder, [AMP])
}

/** Only `@long` tests need these. Each is installed when a test with its name as a tag is picked. */
const WHEN_PICKED = [
  { name: 'conda', stamp: FROM_CONDA.join(' '), install: installFromConda, bin: 'env/bin' },
  { name: 'amp', stamp: AMP, install: installAmp, bin: 'node_modules/.bin' },
]

/**
 * A failed install is left for the tests that need it to report.
 * @param {(tag: string) => boolean} isPicked asked only about what is not yet installed
 * @returns {NodeJS.ProcessEnv} variables that tell the tests where everything is
 */
export function provideExtraTools(isPicked) {
  /** @type {NodeJS.ProcessEnv} */
  const variables = { REPRISE_BASH_PREEXEC: ensureBashPreexec() }
  for (const { name, stamp, install, bin } of WHEN_PICKED) {
    const [folder, variable] = [join(cacheDir, `tools-${name}`), `REPRISE_${name.toUpperCase()}`]
    if (!isFilled(folder, stamp)) {
      if (!isPicked(`@${name}`)) continue
      console.log(`Installing ${stamp} into ${folder}…`)
    }
    try {
      variables[`${variable}_TOOLS`] = join(fillOnce(folder, stamp, install), bin)
    } catch (error) {
      if (!(error instanceof SetupError)) throw error
      variables[`${variable}_PROBLEM`] = error.message
    }
  }
  return variables
}
