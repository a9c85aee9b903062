/** Spells out characters that are not drawn, or that reorder text, and so could disguise a command. */
export function withVisibleControls(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Cf}/gu, (character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')
    return `<U+${code}>`
  })
}
