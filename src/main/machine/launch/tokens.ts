import { createHash, randomBytes } from 'node:crypto'

/** Only hashes are kept, so neither the database nor a comparison's timing gives a token away. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex')
}

export function newToken(): { token: string; hash: string } {
  const token = randomBytes(24).toString('hex')
  return { token, hash: hashToken(token) }
}
