import { literally } from '../../shared/text/patterns'

const MAX_HIGHLIGHTS = 500

/** Where the words stand in the messages under `element`. */
export function rangesOf(words: string[], element: Element): Range[] {
  const wanted = [...new Set(words.filter(Boolean).map((word) => literally(word)))]
  if (wanted.length === 0) return []
  const pattern = new RegExp(wanted.join('|'), 'giu')
  const ranges: Range[] = []
  for (const text of element.querySelectorAll('.message-text')) {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT)
    for (
      let node = walker.nextNode();
      node && ranges.length < MAX_HIGHLIGHTS;
      node = walker.nextNode()
    ) {
      for (const { index, 0: found } of node.nodeValue?.matchAll(pattern) ?? []) {
        const range = new Range()
        range.setStart(node, index)
        range.setEnd(node, index + found.length)
        ranges.push(range)
      }
    }
  }
  return ranges
}
