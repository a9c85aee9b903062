import { readdir, readFile } from 'node:fs/promises'
import { extname, join, sep } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { bundlePaths } from './bundle-paths'

const CODE_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
}
const CONTENT_TYPES: Record<string, string> = {
  ...CODE_TYPES,
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}
const AFTER_START_MS = 2000

const held = new Map<string, Buffer<ArrayBuffer>>()

export async function pageFile(
  path: string,
): Promise<{ type: string; body: Buffer<ArrayBuffer> } | null> {
  const file = join(bundlePaths.renderer, path)
  const type = CONTENT_TYPES[extname(file)]
  if (!type || !file.startsWith(bundlePaths.renderer + sep)) return null
  const body = held.get(file) ?? (await readFile(file).catch(() => null))
  return body && { type, body }
}

/** An update or a move takes the files away, while the page may yet load a part or be opened again. */
export async function holdPageFiles(): Promise<void> {
  await delay(AFTER_START_MS)
  const names = await readdir(bundlePaths.renderer, { recursive: true }).catch(() => [])
  for (const name of names.filter((one) => extname(one) in CODE_TYPES)) {
    const found = await pageFile(name)
    if (found) held.set(join(bundlePaths.renderer, name), found.body)
  }
}
