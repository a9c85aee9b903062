import { ArgumentParser, type Grammar } from '../kit/arguments'

/** The launcher's own arguments, and those that it hands on to `dsh`. */
export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: ['doctor', 'help', 'update', 'version'],
  flags: {
    keep: { one: ['--patch'] },
    drop: { none: ['--continue -c'], optional: ['--resume'] },
    other: { none: ['--help -h', '--version -v -V', '--dump-config', '--dump-default-config'] },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)
