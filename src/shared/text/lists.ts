const MOST_NAMED = 5

/** The first few names, and how many more there are. */
export function nameSome(names: string[]): string {
  const more = names.length - MOST_NAMED
  return names.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}
