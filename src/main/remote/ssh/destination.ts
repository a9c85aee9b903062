import { isIPv6 } from 'node:net'
import { HostError } from '../../../shared/protocol/messages'

export interface Destination {
  user: string | null
  /** An alias, a name or an address; IPv6 has no brackets. */
  host: string
  port: number | null
}

const MAX_LENGTH = 512
// Both can reach a shell, through `%h` and `%r` in a ProxyCommand, so nothing in them may be
// special to one. The backslash of `DOMAIN\user` is the exception, and only before a letter.
const HOST = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.+/-]*$/u
const USER = /^[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_.+@-]|\\(?=[\p{L}\p{N}]))*$/u

function isAddress(host: string): boolean {
  return isIPv6(host) && /^[\w:.%-]+$/.test(host)
}

function splitPort(place: string): { host: string; port: string | undefined } | null {
  if (isAddress(place)) return { host: place, port: undefined }
  const [, address, name, port] = /^(?:\[(.*)\]|([^:]*))(?::(.*))?$/.exec(place) ?? []
  if (address !== undefined && isAddress(address)) return { host: address, port }
  return name !== undefined && HOST.test(name) ? { host: name, port } : null
}

/** Reads an alias, `host`, `user@host:port` or `user@[::1]:port`, with or without `ssh://`. */
export function parseDestination(text: string): Destination {
  const refuse = (reason: string): never => {
    const shown = JSON.stringify(text.slice(0, 80))
    throw new HostError('invalid', `${shown} is not an SSH destination: ${reason}.`)
  }
  const bare = text.trim().replace(/^ssh:\/\/(.*?)\/?$/, '$1')
  if (bare.length > MAX_LENGTH) refuse('it is too long')
  if (bare.startsWith('-')) refuse('it would be read as an option')
  const at = bare.lastIndexOf('@')
  const user = at === -1 ? null : bare.slice(0, at)
  if (user !== null && !USER.test(user)) refuse('what comes before "@" is not a user name')
  const { host, port } =
    splitPort(bare.slice(at + 1)) ?? refuse('give an alias from your ssh config, or user@host:port')
  if (port === undefined) return { user, host, port: null }
  if (!/^\d{1,5}$/.test(port) || Number(port) < 1 || Number(port) > 65_535) {
    refuse('the port must be a number from 1 to 65535')
  }
  return { user, host, port: Number(port) }
}

/** The last of ssh's arguments before the command. */
export function destinationArgs({ user, host, port }: Destination): string[] {
  return [...(user ? ['-l', user] : []), ...(port ? ['-p', `${port}`] : []), '--', host]
}
