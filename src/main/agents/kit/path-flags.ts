// Flags whose values name files or folders that the agent reads as it starts.
import type { NamedPath } from '../descriptor'
import type { ArgumentParser, Flag, PathFlags } from './arguments'

/** Inline JSON, or a source such as `https://…` or `npm:…`. A drive has one letter. */
const NO_PATH = /^\s*($|[{[]|[a-z][a-z+]+:|git@)/i

function piecesOf({ commaLists }: PathFlags, name: string, value: string): string[] {
  return commaLists?.includes(name) ? value.split(',') : [value]
}

function pathIn({ afterAt }: PathFlags, name: string, piece: string): string | null {
  if (afterAt?.includes(name)) return /^@(.+)$/s.exec(piece)?.[1] ?? null
  return NO_PATH.test(piece) ? null : piece.trim()
}

/** The flag's words without some of its paths. A flag that is left with no value goes too. */
function wordsWithout(
  table: PathFlags,
  { name, values, words }: Flag,
  gone: NamedPath[],
): string[] {
  const isGone = (piece: string): boolean =>
    gone.some(({ flag, path }) => flag === name && path === pathIn(table, name, piece))
  if (!values.some((value) => piecesOf(table, name, value).some(isGone))) return words
  const left = values.flatMap(
    (value) =>
      piecesOf(table, name, value)
        .filter((piece) => !isGone(piece))
        .join(',') || [],
  )
  return left.length > 0 ? [name, ...left] : []
}

export interface PathRules {
  pathsIn(args: string[]): NamedPath[]
  withoutPaths(args: string[], gone: NamedPath[]): string[]
}

export function pathRules(parser: ArgumentParser): PathRules {
  const { paths: table = {} } = parser.grammar
  const { needed = [], optional = [], changesFolder } = table
  return {
    pathsIn(args) {
      const { flags } = parser.parse(args)
      const within = flags.findLast(({ name }) => name === changesFolder)?.values[0]
      return flags
        .filter(({ name }) => needed.includes(name) || optional.includes(name))
        .flatMap(({ name, values }) =>
          values
            .flatMap((value) => piecesOf(table, name, value))
            .flatMap((piece) => pathIn(table, name, piece) ?? [])
            .map((path) => ({
              flag: name,
              path,
              isNeeded: needed.includes(name),
              ...(within && name !== changesFolder && { within }),
            })),
        )
    },
    withoutPaths: (args, gone) =>
      parser.parse(args).flags.flatMap((flag) => wordsWithout(table, flag, gone)),
  }
}
