import { homedir } from 'node:os'
import { join } from 'node:path'
import type { PathCommand } from '../contract/startup'
import { quoteForSh } from './quote'

const HEADER = '#!/bin/sh\n# Written by Reprise, which may replace or remove it.\n'

export const posixPathCommand: PathCommand = {
  file: () => join(homedir(), '.local/bin/reprise'),
  header: HEADER,
  script({ argv, env }) {
    const exports = Object.entries(env).map(
      ([name, value]) => `export ${name}=${quoteForSh(value)}\n`,
    )
    return `${HEADER}${exports.join('')}exec ${argv.map(quoteForSh).join(' ')} "$@"\n`
  },
  pathAdvice: "If a new login does not add the folder, add it in your shell's profile.",
}
