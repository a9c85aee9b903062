// How Windows reads a line, from Microsoft's descriptions, for checking what Reprise writes.
import fc from 'fast-check'

export const awkwardText = fc.string({
  unit: fc.constantFrom(...'"\'\\&|<>^()%!$`;,= \taé’日-', '%PATH%', '\\"', '""'),
})

/** As the C runtime splits arguments. */
export function splitAsProgram(line: string): string[] {
  const words: string[] = []
  let word: string | null = null
  let isQuoted = false
  for (let at = 0; at < line.length; at++) {
    const slashes = /^\\*/.exec(line.slice(at))[0].length
    if (slashes > 0) {
      const beforeQuote = line[at + slashes] === '"'
      word = (word ?? '') + '\\'.repeat(beforeQuote ? slashes >> 1 : slashes)
      at += slashes - 1
      if (beforeQuote && slashes % 2) word += line[++at]
    } else if (line[at] === '"') {
      word ??= ''
      if (isQuoted && line[at + 1] === '"') word += line[++at]
      else isQuoted = !isQuoted
    } else if (!isQuoted && ' \t'.includes(line[at])) {
      if (word !== null) words.push(word)
      word = null
    } else word = (word ?? '') + line[at]
  }
  return word === null ? words : [...words, word]
}

/** What is left of a line after cmd's carets. Throws if cmd would see an operator in it. */
export function passThroughCmd(line: string): string {
  let [result, isQuoted] = ['', false]
  for (let at = 0; at < line.length; at++) {
    if (line[at] === '"') isQuoted = !isQuoted
    if (!isQuoted && '&|<>()'.includes(line[at])) throw new Error(`cmd would act on ${line}`)
    result += !isQuoted && line[at] === '^' ? line[++at] : line[at]
  }
  return result
}
