// A launch, for the same files in another folder.
import { join, normalize } from 'node:path'
import type { Launch } from '../store/records'

/** Arguments that name the old folder, as `--cd` may, name the new one. */
export function movedLaunch(
  launch: Launch,
  roots: { from: string; to: string },
  cwd: string,
): Launch {
  const from = normalize(roots.from)
  const moved = (word: string): string => {
    const [, flag = '', path = ''] = /^(--?[\w-]+=)?(.*)$/s.exec(word) ?? []
    const rest = path.slice(from.length)
    return path.startsWith(from) && /^([\\/]|$)/.test(rest) ? flag + join(roots.to, rest) : word
  }
  // A program in the old folder, such as one in `node_modules`, is ignored and so is not in the new one.
  const withMoved = ([program = '', ...args]: string[]): string[] => [program, ...args.map(moved)]
  return {
    ...launch,
    ...{ origin: 'host', cwd, unhooked: null },
    argv: withMoved(launch.argv),
    wrapper: launch.wrapper && withMoved(launch.wrapper),
  }
}
