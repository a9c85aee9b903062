const plain = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()

/** The items that have every typed word, or the word's letters as initials. Earlier matches come first. */
export function ranked<Item>(items: Item[], typed: string, textOf: (item: Item) => string): Item[] {
  const words = plain(typed).split(/\s+/).filter(Boolean)
  const cost = (text: string): number => {
    const initials = text.match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu)?.join('') ?? ''
    const costOf = (word: string): number => {
      const at = text.indexOf(word)
      if (at < 0) return initials.startsWith(word) ? 200 : Infinity
      return Math.min(at, 99) + (/[\p{L}\p{N}]/u.test(text[at - 1] ?? '') ? 300 : 0)
    }
    return words.reduce((sum, word) => sum + costOf(word), 0)
  }
  return items
    .map((item) => ({ item, cost: cost(plain(textOf(item))) }))
    .filter((one) => one.cost < Infinity)
    .sort((a, b) => a.cost - b.cost)
    .map(({ item }) => item)
}
