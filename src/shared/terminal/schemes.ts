// The terminals' colour schemes. Solarized is by Ethan Schoonover, Gruvbox by Pavel Pertsev and Nord by
// Sven Greb, each under the MIT licence.
import type * as z from 'zod'
import type { paletteSchema } from '../protocol/fields'

export type Palette = z.infer<typeof paletteSchema>
export type ThemeName = 'light' | 'dark'

const colours = (list: string): string[] => list.split(' ').map((digits) => `#${digits}`)

const SOLARIZED = colours(
  '073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5 002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3',
)

export const OWN_PALETTES: Record<ThemeName, Palette> = {
  dark: {
    foreground: '#d9dbe3',
    background: '#101114',
    cursor: '#c3c9ff',
    ansi: colours(
      '24262e f2767c 7fcf96 e6c07b 7aa7f8 c79af2 6bcbd6 c5c8d2 727786 ff979b 9be3af f3d598 9cc0ff dab6fb 90e0e9 f5f6fa',
    ),
  },
  light: {
    foreground: '#24262d',
    background: '#ffffff',
    cursor: '#4a55d0',
    ansi: colours(
      '24262d c42f3b 1f7a3f 8f6200 2560c9 8a42c2 0f7784 b9bcc5 696d79 dc4450 2a9150 a87600 3a76e0 a05ad8 178d9c eceef2',
    ),
  },
}

export const BUILT_IN_SCHEMES: Record<string, Palette> = {
  'Gruvbox Dark': {
    foreground: '#ebdbb2',
    background: '#282828',
    cursor: '#ebdbb2',
    ansi: colours(
      '282828 cc241d 98971a d79921 458588 b16286 689d6a a89984 928374 fb4934 b8bb26 fabd2f 83a598 d3869b 8ec07c ebdbb2',
    ),
  },
  'Gruvbox Light': {
    foreground: '#3c3836',
    background: '#fbf1c7',
    cursor: '#3c3836',
    ansi: colours(
      'fbf1c7 cc241d 98971a d79921 458588 b16286 689d6a 7c6f64 928374 9d0006 79740e b57614 076678 8f3f71 427b58 3c3836',
    ),
  },
  Nord: {
    foreground: '#d8dee9',
    background: '#2e3440',
    cursor: '#d8dee9',
    ansi: colours(
      '3b4252 bf616a a3be8c ebcb8b 81a1c1 b48ead 88c0d0 e5e9f0 4c566a bf616a a3be8c ebcb8b 81a1c1 b48ead 8fbcbb eceff4',
    ),
  },
  'Solarized Dark': {
    foreground: '#839496',
    background: '#002b36',
    cursor: '#93a1a1',
    ansi: SOLARIZED,
  },
  'Solarized Light': {
    foreground: '#657b83',
    background: '#fdf6e3',
    cursor: '#586e75',
    ansi: SOLARIZED,
  },
}

/** The theme that a scheme goes with, by the brightness of its background. */
export function themeOf({ background }: Pick<Palette, 'background'>): ThemeName {
  const channel = (at: number): number => Number.parseInt(background.slice(at, at + 2), 16)
  return 0.299 * channel(1) + 0.587 * channel(3) + 0.114 * channel(5) < 128 ? 'dark' : 'light'
}

/** The settings to clear, in order, so that an imported scheme is gone and nothing still names it. */
export function settingsOfScheme(
  name: string,
  chosen: { darkScheme?: string | null; lightScheme?: string | null },
): string[][] {
  const choices = (['darkScheme', 'lightScheme'] as const).filter((key) => chosen[key] === name)
  return [...choices.map((key) => [key]), ['schemes', name]]
}
