// The codes that pair a device. They are held in memory only, so a restart voids them.
import { createHash, randomInt } from 'node:crypto'
import type { DeviceRole } from '../../../shared/protocol/roles'

const CODE_LIFE_MS = 5 * 60_000
const MOST_WRONG_TRIES = 10
/** With no letter that looks like a digit, since an installed page on a phone may need it typed. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTVWXYZ'
const CODE_LENGTH = 12

export interface Offer {
  role: DeviceRole
  name?: string
}

export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex')
}

const hashOfCode = (code: string): string => hashOf(code.toUpperCase().replace(/[\s-]/g, ''))

export class Pairing {
  private readonly open = new Map<string, Offer & { expiresAt: number }>()
  private wrongTries = 0

  offer(offer: Offer): { code: string; expiresAt: number } {
    const letters = Array.from(
      { length: CODE_LENGTH },
      () => ALPHABET[randomInt(ALPHABET.length)],
    ).join('')
    const code = letters.replace(/.{4}(?=.)/g, '$&-')
    const expiresAt = Date.now() + CODE_LIFE_MS
    this.open.set(hashOfCode(code), { ...offer, expiresAt })
    this.wrongTries = 0
    return { code, expiresAt }
  }

  /** Uses the code up. Too many wrong ones void all that are open. */
  take(code: string): Offer | 'wrong' | 'too-many-tries' {
    if (this.wrongTries >= MOST_WRONG_TRIES) return 'too-many-tries'
    const offer = this.open.get(hashOfCode(code))
    this.open.delete(hashOfCode(code))
    if (offer && Date.now() < offer.expiresAt) return offer
    if (++this.wrongTries === MOST_WRONG_TRIES) this.voidAll()
    return 'wrong'
  }

  voidAll(): void {
    this.open.clear()
  }
}
