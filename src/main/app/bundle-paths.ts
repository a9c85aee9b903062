import { join } from 'node:path'

// This code runs as out/app/main.cjs.
const out = join(__dirname, '..')

export const bundlePaths = {
  host: join(out, 'host'),
  renderer: join(out, 'renderer'),
  preload: join(out, 'app', 'preload.cjs'),
  icons: join(out, '..', 'resources', 'icons'),
}
