// OpenCode and its forks share a database schema, a plugin interface and most flags.
import type { ArgumentParser } from '../arguments'

/** What sets one of the family apart. */
export interface Member {
  /** For messages. */
  name: string
  /** The name of its data folder, and of its database without `.db`. */
  folder: string
  /** What its variables start with: `OPENCODE` for `OPENCODE_DB`. */
  prefix: string
  parser: ArgumentParser
  /** With any of these flags, it opens a session other than the one named. */
  leadElsewhere: string[]
}
