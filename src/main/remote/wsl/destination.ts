import { HostError } from '../../../shared/protocol/messages'
import { WSL_SCHEME } from '../../../shared/protocol/remote'

export interface WslDestination {
  /** Null for the distribution's default user. */
  user: string | null
  distribution: string
}

/** wsl.exe reads its options from the raw command line, so neither name may need quotes. */
export const WSL_NAME = /^[\w.][\w.-]{0,254}$/

/** Reads `wsl://Ubuntu` or `wsl://user@Ubuntu`. */
export function parseWslDestination(text: string): WslDestination {
  const refuse = (reason: string): never => {
    const shown = JSON.stringify(text.slice(0, 80))
    throw new HostError('invalid', `${shown} is not a WSL destination: ${reason}.`)
  }
  const bare = text.trim().slice(WSL_SCHEME.length).replace(/\/$/, '')
  const at = bare.lastIndexOf('@')
  const user = at === -1 ? null : bare.slice(0, at)
  const distribution = bare.slice(at + 1)
  if (user !== null && !WSL_NAME.test(user)) refuse('what comes before "@" is not a user name')
  if (!WSL_NAME.test(distribution)) {
    refuse(`give a name that "wsl.exe --list" shows, as in ${WSL_SCHEME}Ubuntu`)
  }
  return { user, distribution }
}

/** With `--exec` no shell of the user's reads the words. Without `--cd` it starts on a Windows drive. */
export function execArgs({ user, distribution }: WslDestination, argv: string[]): string[] {
  const asUser = user ? ['--user', user] : []
  return ['--distribution', distribution, ...asUser, '--cd', '~', '--exec', ...argv]
}
