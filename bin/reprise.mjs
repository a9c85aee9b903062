#!/usr/bin/env node
// Runs the host bundle: directly on Node 22.14 or newer, otherwise on the Node inside Electron.
import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'

const bundle = fileURLToPath(new URL('../out/host/reprise.cjs', import.meta.url))
const runtimeFile = new URL('../out/runtime.json', import.meta.url)

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(`reprise: ${message}`)
  process.exit(1)
}

if (!existsSync(bundle)) fail('not built yet. Run "npm run build" in the checkout.')

// SQLite's module needs Node-API 10, which came with Node 22.14.
if (Number(process.versions.napi) >= 10) {
  createRequire(import.meta.url)(bundle)
} else {
  /** @type {{ path: string }} */
  const runtime = existsSync(runtimeFile)
    ? JSON.parse(readFileSync(runtimeFile, 'utf8'))
    : await import('../scripts/setup/electron.mjs')
        .then(({ ensureElectron }) => ensureElectron())
        .catch((error) => fail(error.message))
  const child = spawn(runtime.path, [bundle, ...process.argv.slice(2)], {
    stdio: 'inherit',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal))
  }
  child.on('error', ({ message }) => fail(`cannot start its runtime (${message}).`))
  child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code))
}
