/** Focus in and out, SGR mouse, legacy mouse. */
const ONLY_REPORTS = /^(?:\x1b\[(?:[IO]|<\d+;\d+;\d+[Mm]|M[\s\S]{3}))*$/
/** Plain, or in the kitty keyboard protocol. */
const ENTER = /[\r\n]|\x1b\[13[;u]/

const asText = (data: Uint8Array): string =>
  Buffer.from(data.buffer, data.byteOffset, data.length).toString('latin1')

/** False for what a viewer sends by itself when the pointer or the focus moves. */
export function isFromKeyboard(data: Uint8Array): boolean {
  return !ONLY_REPORTS.test(asText(data))
}

export function holdsEnter(data: Uint8Array): boolean {
  return ENTER.test(asText(data))
}

/** Without ESC, the text cannot end the paste early and have its rest taken as keys. */
export function bracketPaste(text: string): string {
  return `\x1b[200~${text.replace(/\x1b+(?=\[20[01]~)/g, '')}\x1b[201~`
}
