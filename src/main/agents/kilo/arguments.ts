import type { Grammar } from '../kit/arguments'
import { COMMON_FLAGS } from '../kit/opencode-family/flags'

const { drop } = COMMON_FLAGS

export const grammar: Grammar = {
  // A bare word is the project's folder.
  takesPrompt: false,
  abbreviations: false,
  subcommands:
    `acp agent attach auth cloud completion config console daemon db debug export generate
    github help import mcp models plug plugin pr profile providers remote roll-call run serve session
    stats uninstall upgrade worktree`.split(/\s+/),
  flags: {
    ...COMMON_FLAGS,
    drop: { none: [...drop.none, '--cloud-fork'], one: [...drop.one, '--worktree'] },
  },
}
