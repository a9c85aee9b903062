import { WSL_SCHEME } from '../../shared/protocol/remote'
import { LOCAL_HOST } from '../../shared/protocol/state'

/** Leaves room for a number within the 64 characters that a name may have. */
const MAX_STEM_LENGTH = 60

/** A free name for a remote: its host's name, with a number if that is taken. */
export function nameFor(destination: string, taken: string[]): string {
  const hostname = destination
    .replace(WSL_SCHEME, '')
    .replace(/^.*@/, '')
    .replace(/(?<!:.*):\d+$|(?<=\]):\d+$/, '')
  const stem =
    hostname
      .replace(/[^\w.-]+/g, '-')
      .replace(/^\W+|\W+$/g, '')
      .slice(0, MAX_STEM_LENGTH) || 'remote'
  let name = stem
  for (let number = 2; name === LOCAL_HOST || taken.includes(name); number++)
    name = `${stem}-${number}`
  return name
}
