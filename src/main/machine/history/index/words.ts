// Turns text into the words that the index holds. SQLite's own tokenizers cannot split camelCase,
// find one CJK character or keep `=>`, so its `ascii` tokenizer is given words made here.

/** Scripts that put no spaces between words. Each character is a word, and a query is a phrase. */
export const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u
export const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u

const NOT_ASCII = /\P{ASCII}/gu
const SYMBOLS = /[^\p{L}\p{N}\p{M}\s]+/gu
const RUN_WITH_HUMP = /(?<!\S)\S*?(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2})\S*/g
const ACCENTS = /[\u0300-\u036f]|\u200d|\ufe0f/g
/** Characters that Unicode does not take apart, though people type them plain. */
const PLAIN: Record<string, string> = {
  ...{ ß: 'ss', æ: 'ae', Æ: 'AE', œ: 'oe', Œ: 'OE', ø: 'o', Ø: 'O', ł: 'l', Ł: 'L', đ: 'd' },
  ...{ Đ: 'D', ı: 'i', '’': "'", '‘': "'", '“': '"', '”': '"' },
}

const plainCharacters = new Map<string, string>()

export function plainCharacter(character: string): string {
  let plain = plainCharacters.get(character)
  if (plain === undefined) {
    const bare = character.normalize('NFKD').replace(ACCENTS, '').normalize('NFC')
    plain = bare.replace(NOT_ASCII, (one) => PLAIN[one] ?? one)
    plainCharacters.set(character, plain)
  }
  return plain
}

/** Without accents, ligatures or wide forms. The case stays, for camelCase. Takes NFC. */
export function plainText(text: string): string {
  return text.replace(NOT_ASCII, plainCharacter)
}

/** Keeps the length of plain text. */
export function lowerCase(plain: string): string {
  return plain.toLowerCase().replaceAll('ς', 'σ')
}

export function splitHumps(plain: string): string {
  return plain.replace(/([a-z0-9])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2')
}

/** The tokenizer splits at ASCII punctuation by itself, and takes all else for letters. */
function spaced(plain: string): string {
  return lowerCase(plain).replace(NOT_ASCII, (character) => {
    if (!WORD_CHARACTER.test(character)) return ' '
    return UNSPACED.test(character) ? ` ${character} ` : character
  })
}

export function wordsOf(plain: string): string[] {
  return spaced(plain).match(/[a-z0-9\P{ASCII}]+/gu) ?? []
}

/** A word for each symbol, and for each two that stand together. */
export function symbolWords(plain: string): string[] {
  const words = new Set<string>()
  for (const run of new Set(plain.match(SYMBOLS))) {
    let previous = ''
    for (const symbol of run) {
      const code = `§${symbol.codePointAt(0)?.toString(36)}`
      words.add(code).add(previous + code)
      previous = code
    }
  }
  return [...words]
}

/** `getUserName` goes in as three words, and once more whole. */
export function indexedWords(text: string): string {
  const plain = plainText(text)
  const whole = [...new Set(plain.match(RUN_WITH_HUMP))].join(' ')
  return `${spaced(`${splitHumps(plain)} ${whole}`)} ${symbolWords(plain).join(' ')}`
}
