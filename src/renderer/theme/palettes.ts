import type { ITheme } from '@xterm/xterm'
import type { Appearance } from '../../shared/protocol/state'
import {
  BUILT_IN_SCHEMES,
  OWN_PALETTES,
  type Palette,
  type ThemeName,
  themeOf,
} from '../../shared/terminal/schemes'

const ANSI_NAMES = [
  ...['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'],
  ...['brightBlack', 'brightRed', 'brightGreen', 'brightYellow'],
  ...['brightBlue', 'brightMagenta', 'brightCyan', 'brightWhite'],
] as const

/** A scheme is also the ground of the panes' headers, so it is offered only for its own theme. */
export function schemesFor(theme: ThemeName, appearance?: Appearance): Map<string, Palette> {
  return new Map(
    Object.entries({ ...BUILT_IN_SCHEMES, ...appearance?.schemes }).filter(
      ([, palette]) => themeOf(palette) === theme,
    ),
  )
}

export function paletteFor(theme: ThemeName, appearance?: Appearance): Palette {
  return (
    schemesFor(theme, appearance).get(appearance?.[`${theme}Scheme`] ?? '') ?? OWN_PALETTES[theme]
  )
}

export function xtermTheme(palette: Palette): ITheme {
  const { ansi, ...colours } = palette
  return {
    ...colours,
    ...Object.fromEntries(ANSI_NAMES.map((colour, index) => [colour, ansi[index]])),
    cursorAccent: colours.background,
    selectionBackground: themeOf(palette) === 'dark' ? '#97a2ff4d' : '#4a55d038',
    overviewRulerBorder: colours.background,
  }
}
