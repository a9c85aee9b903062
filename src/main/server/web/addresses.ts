// Where the server may listen, and which names and pages it answers. Pure.
import { isIP } from 'node:net'
import { HostError } from '../../../shared/protocol/messages'
import type { WebOptions } from '../../../shared/protocol/web'

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(hostname)
}

/** Plain http is taken for loopback alone. */
function originOf(address: string): string {
  const url = URL.parse(address)
  if (
    !url ||
    !(url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.hostname)))
  )
    throw new HostError('invalid', `"${address}" must be an address that starts with https://.`)
  if (url.href !== `${url.origin}/`)
    throw new HostError(
      'invalid',
      `"${address}" must have no path. Give ${url.origin} a name or port of its own.`,
    )
  return url.origin
}

export function checkedOptions(options: WebOptions): WebOptions {
  const { listen, url, tls, pushServices } = options
  if (!isIP(listen))
    throw new HostError('invalid', `"${listen}" is not an IP address to listen on.`)
  if (!isLoopback(listen) && !(tls && url))
    throw new HostError(
      'invalid',
      `${listen} can be reached from other machines, so it needs a certificate: give --cert, --key and --url. Or stay on loopback, behind a tunnel.`,
    )
  return {
    ...options,
    url: url === null ? null : originOf(url),
    pushServices: pushServices.map(originOf),
  }
}

export function urlOf({ url, listen, port, tls }: WebOptions): string {
  return `${url ?? `${tls ? 'https' : 'http'}://${isIP(listen) === 6 ? `[${listen}]` : listen}:${port}`}/`
}

/**
 * Another name that leads here is a web page's doing (DNS rebinding). Any port is taken with a
 * loopback name, since a tunnel may have its own.
 */
export function isOwnHost({ url }: WebOptions, host = ''): boolean {
  const named = URL.parse(`https://${host}`)
  if (!named || named.href !== `${named.origin}/`) return false
  return isLoopback(named.hostname) || named.hostname === URL.parse(url ?? '')?.hostname
}

/** A page on another port of this machine is as foreign as any. */
export function isOwnOrigin({ url, tls }: WebOptions, host = '', origin = ''): boolean {
  if (origin === url) return true
  return (
    origin === `${tls ? 'https' : 'http'}://${host}` &&
    isLoopback(URL.parse(origin)?.hostname ?? '')
  )
}
