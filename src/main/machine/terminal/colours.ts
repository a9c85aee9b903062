import type { TerminalColours } from './contract'

/** Reported until a window sends its theme: xterm's own sixteen, on a dark background. */
export const DEFAULT_COLOURS: TerminalColours = {
  foreground: '#e5e5e5',
  background: '#000000',
  cursor: '#e5e5e5',
  ansi: [
    ...['#000000', '#cd0000', '#00cd00', '#cdcd00', '#0000ee', '#cd00cd', '#00cdcd', '#e5e5e5'],
    ...['#7f7f7f', '#ff0000', '#00ff00', '#ffff00', '#5c5cff', '#ff00ff', '#00ffff', '#ffffff'],
  ],
}

/** The three two-digit channels of `#rrggbb`. */
export function channels(colour: string): string[] {
  return [1, 3, 5].map((start) => colour.slice(start, start + 2).toLowerCase())
}

function brightness(colour: string): number {
  const [red = 0, green = 0, blue = 0] = channels(colour).map((hex) => Number.parseInt(hex, 16))
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/** Says whether the theme is dark (1) or light (2). */
export function colourSchemeReport({ foreground, background }: TerminalColours): string {
  return `\x1b[?997;${brightness(background) < brightness(foreground) ? 1 : 2}n`
}
