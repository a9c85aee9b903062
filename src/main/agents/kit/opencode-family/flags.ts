import type { FlagTable } from '../arguments'

export const BYPASS_FLAGS: string[] = ['--auto', '--yolo', '--dangerously-skip-permissions']

/** The flags of the terminal interface that the whole family has. */
export const COMMON_FLAGS = {
  keep: {
    none: [...BYPASS_FLAGS, '--mdns', '--mini', '--no-replay', '--print-logs', '--pure'],
    one: [
      '--agent',
      '--hostname',
      '--log-level',
      '--mdns-domain',
      '--model -m',
      '--port',
      '--replay-limit',
    ],
    many: ['--cors'],
  },
  drop: { none: ['--continue -c', '--fork'], one: ['--session -s', '--prompt'] },
  other: { none: ['--help -h', '--version -v'] },
} satisfies FlagTable
