import type { ITheme } from '@xterm/xterm'
import type { Params } from '../../shared/protocol/methods'

export type ThemeName = 'light' | 'dark'
type Palette = Params<'terminal.setColours'>

const ANSI_NAMES = [
  ...['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'],
  ...['brightBlack', 'brightRed', 'brightGreen', 'brightYellow'],
  ...['brightBlue', 'brightMagenta', 'brightCyan', 'brightWhite'],
] as const

export const PALETTES: Record<ThemeName, Palette> = {
  dark: {
    foreground: '#d9dbe3',
    background: '#101114',
    cursor: '#c3c9ff',
    ansi: [
      ...['#24262e', '#f2767c', '#7fcf96', '#e6c07b', '#7aa7f8', '#c79af2', '#6bcbd6', '#c5c8d2'],
      ...['#727786', '#ff979b', '#9be3af', '#f3d598', '#9cc0ff', '#dab6fb', '#90e0e9', '#f5f6fa'],
    ],
  },
  light: {
    foreground: '#24262d',
    background: '#ffffff',
    cursor: '#4a55d0',
    ansi: [
      ...['#24262d', '#c42f3b', '#1f7a3f', '#8f6200', '#2560c9', '#8a42c2', '#0f7784', '#b9bcc5'],
      ...['#696d79', '#dc4450', '#2a9150', '#a87600', '#3a76e0', '#a05ad8', '#178d9c', '#eceef2'],
    ],
  },
}

export function xtermTheme(name: ThemeName): ITheme {
  const { ansi, ...colours } = PALETTES[name]
  return {
    ...colours,
    ...Object.fromEntries(ANSI_NAMES.map((colour, index) => [colour, ansi[index]])),
    cursorAccent: colours.background,
    selectionBackground: name === 'dark' ? '#97a2ff4d' : '#4a55d038',
    overviewRulerBorder: colours.background,
  }
}
