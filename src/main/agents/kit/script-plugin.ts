import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AttachRequest } from '../descriptor'
import { writeIfChanged } from './files'

/**
 * Copies a plugin out of the bundle, with `hooks/post.mjs` at the same relative path.
 * @param script its path in the bundle's `resources`
 * @param imports the paths of other modules that it imports
 * @returns where the copy is
 */
export function copyScriptPlugin(
  { folder, resources }: AttachRequest,
  script: string,
  ...imports: string[]
): string {
  for (const path of ['hooks/post.mjs', ...imports, script])
    writeIfChanged(join(folder, path), readFileSync(join(resources, path)))
  return join(folder, script)
}
