import type { Grammar } from '../kit/arguments'
import { COMMON_FLAGS } from '../kit/opencode-family/flags'

export const grammar: Grammar = {
  // A bare word is the project's folder.
  takesPrompt: false,
  abbreviations: false,
  subcommands: `acp agent attach auth completion console db debug export generate github import mcp
    models plug plugin pr providers run serve session stats uninstall upgrade web`.split(/\s+/),
  flags: COMMON_FLAGS,
}
