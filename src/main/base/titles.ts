import { stripVTControlCharacters } from 'node:util'
import { maskSecretsIn } from './secrets'

const TITLE_LENGTH = 80

/** One short line, free of control characters and of anything that looks secret. */
export function cleanTitle(text: string | null | undefined): string | null {
  const line = maskSecretsIn(stripVTControlCharacters(text?.slice(0, 1000) ?? '')).replace(
    /[\s\p{Cc}]+/gu,
    ' ',
  )
  const characters = [...line.trim()]
  const ending = characters.length > TITLE_LENGTH ? '…' : ''
  return characters.slice(0, TITLE_LENGTH).join('') + ending || null
}
