/** Other schemes can start programs, or open files. */
export function isSafeLink(address: string): boolean {
  return URL.canParse(address) && /^(https?|mailto):$/.test(new URL(address).protocol)
}
