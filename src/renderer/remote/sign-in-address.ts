/** The last web address in ssh's words, since a server's banner may name others before it. */
export function signInAddress(words: string): string | undefined {
  return words.match(/https?:\/\/[^\s<>"]*[^\s<>"'.,;:)]/g)?.at(-1)
}
