import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { digest, root, run } from './common.mjs'

/** @returns {void} */
export function ensurePackages() {
  const stampFile = join(root, 'node_modules', '.lock-digest')
  const stamp = digest(readFileSync(join(root, 'package-lock.json')))
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return
  console.log('Installing packages…')
  // The native modules ship prebuilt; their install scripts would only look for a compiler.
  run('npm', ['ci', '--global=false', '--ignore-scripts', '--include=dev', '--loglevel=error'])
  writeFileSync(stampFile, stamp)
}
