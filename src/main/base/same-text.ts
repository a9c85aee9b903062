/** Whether two texts differ only in white space, which an agent's editor may change. */
export function isSameText(one: string, other: string): boolean {
  const squeezed = (text: string): string => text.replace(/\s/g, '').normalize()
  return squeezed(one) === squeezed(other)
}
