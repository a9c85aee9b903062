import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readIfPresent } from '../../src/main/base/files'

export function writeFile(path: string, content: string | Buffer, mode = 0o644): string {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content, { mode })
  return path
}

export function writeScript(path: string, body: string): string {
  return writeFile(path, `#!/bin/sh\n${body}\n`, 0o755)
}

/** Deletes a folder in one step, as seen by a running program that may be adding files to it. */
export function removeAtOnce(folder: string): void {
  const aside = `${folder}.removed`
  renameSync(folder, aside)
  rmSync(aside, { recursive: true, maxRetries: 5 })
}

export function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return []
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
}

export function filesHolding(folder: string, text: string): string[] {
  return filesUnder(folder).filter((file) => readIfPresent(file)?.includes(text))
}

/** Empty while there is no such file. */
export function textOf(path: string): string {
  return readIfPresent(path)?.toString() ?? ''
}
