import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { build as esbuild } from 'esbuild'
import { build as vite } from 'vite'
import { manifest, root } from '../setup/common.mjs'

const out = join(root, 'out')
const { version } = manifest

/**
 * What the host bundle carries of each native module: its loader and the prebuilt binaries.
 * @type {Record<string, string[]>}
 */
const NATIVE_PARTS = {
  'node-pty': ['LICENSE', 'lib', 'prebuilds'],
  'better-sqlite3': ['LICENSE', 'lib', 'prebuilds'],
  // Koffi makes the system calls that Node lacks.
  koffi: [
    'LICENSE.txt',
    'index.js',
    ...['linux', 'darwin', 'win32'].flatMap((system) =>
      ['x64', 'arm64'].map((processor) => `build/koffi/${system}_${processor}/koffi.node`),
    ),
  ],
}
const NATIVE_MODULES = Object.keys(NATIVE_PARTS)

/** @type {import('esbuild').BuildOptions} */
const nodeBundle = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node22',
  outExtension: { '.js': '.cjs' },
  // Some packages' CommonJS builds hide their requires from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  external: ['electron', ...NATIVE_MODULES],
  define: { 'process.env.REPRISE_BUILD_VERSION': JSON.stringify(version) },
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
}

/**
 * `out/host` is self-contained: copy it anywhere and run `node reprise.cjs`.
 * @returns {Promise<void>}
 */
export async function buildHost() {
  const outdir = join(out, 'host')
  rmSync(outdir, { recursive: true, force: true })
  await esbuild({
    ...nodeBundle,
    outdir,
    entryPoints: {
      reprise: 'src/main/cli/start.ts',
      command: 'src/main/cli/main.ts',
      'pane-command': 'src/main/cli/pane-main.ts',
      'mirror-worker': 'src/main/machine/terminal/mirror-worker.ts',
      'history-worker': 'src/main/machine/history/history-worker.ts',
      'store-worker': 'src/main/machine/agent-stores/store-worker.ts',
      'checkpoint-worker': 'src/main/machine/checkpoints/checkpoint-worker.ts',
      helper: 'src/main/machine/agent-stores/helpers/helper-main.ts',
      shim: 'src/main/cli/shim.ts',
      'windows-shim': 'src/main/cli/windows-shim.ts',
      forward: 'src/main/cli/forward.ts',
      'stand-in': 'src/main/cli/selftest/stand-in.ts',
      mcp: 'src/main/cli/mcp/server.ts',
      askpass: 'src/main/cli/askpass.ts',
    },
  })
  // The remote installer orders bundles by this.
  writeFileSync(join(outdir, 'bundle.json'), JSON.stringify({ version }))
  cpSync(join(root, 'resources', 'host'), join(outdir, 'resources'), { recursive: true })
  for (const [name, parts] of Object.entries(NATIVE_PARTS)) {
    for (const part of ['package.json', ...parts]) {
      cpSync(join(root, 'node_modules', name, part), join(outdir, 'node_modules', name, part), {
        recursive: true,
        filter: (source) => !/\.(pdb|map|test\.js)$/.test(source),
      })
    }
  }
  // npm drops the execute bit from node-pty's helper, which macOS needs to start a terminal.
  for (const folder of [root, outdir]) {
    for (const target of ['darwin-x64', 'darwin-arm64']) {
      const helper = join(folder, 'node_modules', 'node-pty', 'prebuilds', target, 'spawn-helper')
      if (existsSync(helper)) chmodSync(helper, 0o755)
    }
  }
  await buildWebPage(join(outdir, 'web'))
}

/**
 * The same page for browsers. It is part of the host, so that a remote can serve it too.
 * @param {string} folder
 * @returns {Promise<void>}
 */
async function buildWebPage(folder) {
  await vite({ configFile: join(root, 'vite.config.ts'), mode: 'web', logLevel: 'warn' })
  cpSync(join(root, 'resources', 'icons', 'icon.png'), join(folder, 'icon.png'))
  for (const name of readdirSync(join(folder, 'assets'))) {
    const file = join(folder, 'assets', name)
    // Every browser that can run the page takes woff2.
    if (name.endsWith('.woff')) rmSync(file)
    if (/\.(js|css)$/.test(name)) writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)))
  }
}

/**
 * The app loads the host bundle's copies, so that an install needs nothing but `out`.
 * @type {import('esbuild').Plugin}
 */
const nativeModulesOfHost = {
  name: 'native-modules-of-host',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${NATIVE_MODULES.join('|')})$`) }, ({ path }) => ({
      path: `../host/node_modules/${path}`,
      external: true,
    }))
  },
}

/** @returns {Promise<void>} */
export async function buildApp() {
  await esbuild({
    ...nodeBundle,
    plugins: [nativeModulesOfHost],
    outdir: join(out, 'app'),
    entryPoints: ['start', 'main', 'preload'].map((name) => `src/main/app/${name}.ts`),
  })
}

/** @returns {Promise<void>} */
export async function buildPage() {
  await vite({ configFile: join(root, 'vite.config.ts'), logLevel: 'warn' })
}
