// Loads `resources/host/dsh-plugin` into a launch.

import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { AttachRequest, CommandParts } from '../descriptor'
import { writeIfChanged } from '../kit/files'
import { copyScriptPlugin } from '../kit/script-plugin'

export async function attach(request: AttachRequest): Promise<CommandParts> {
  const name = pathToFileURL(copyScriptPlugin(request, 'dsh-plugin/reprise.mjs')).href
  const patch = join(request.folder, 'patch.yml')
  writeIfChanged(patch, JSON.stringify([{ insert: [{ id: 'reprise', name }] }]))
  // As a word of its own, the launcher would take the path for the workspace to open.
  return { args: [`--patch=${patch}`], env: {} }
}
