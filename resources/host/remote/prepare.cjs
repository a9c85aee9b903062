// Run on the remote in a freshly unpacked bundle, before it is renamed into place.
const { chmodSync, closeSync, fsyncSync, openSync, readdirSync } = require('node:fs')
const { basename, join } = require('node:path')

const bundle = join(__dirname, '..', '..')

try {
  for (const file of readdirSync(bundle, { recursive: true, encoding: 'utf8' })) {
    // A client on Windows has no execute bits to send.
    if (basename(file) === 'spawn-helper') chmodSync(join(bundle, file), 0o700)
    // After a power cut, a bundle that has its name must also have its contents.
    const descriptor = openSync(join(bundle, file), 'r')
    fsyncSync(descriptor)
    closeSync(descriptor)
  }
  require(join(bundle, 'node_modules', 'node-pty'))
  const Database = require(join(bundle, 'node_modules', 'better-sqlite3'))
  new Database(':memory:').close()
} catch (error) {
  console.error(`The host does not load there: ${error.message}`)
  process.exitCode = 1
}
