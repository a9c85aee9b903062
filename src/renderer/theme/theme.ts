import { create } from 'zustand'
import { useHostStore } from '../host/store'
import { PALETTES, type ThemeName } from './palettes'

const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

function wantedTheme(): ThemeName {
  const setting = useHostStore.getState().state?.appearance.theme ?? 'system'
  if (setting !== 'system') return setting
  return systemIsDark.matches ? 'dark' : 'light'
}

export const useTheme = create<ThemeName>(wantedTheme)

function paint(theme: ThemeName): void {
  const { dataset, style } = document.documentElement
  dataset.theme = theme
  style.setProperty('--terminal', PALETTES[theme].background)
}

export function followTheme(): void {
  const update = (): void => useTheme.setState(wantedTheme(), true)
  systemIsDark.addEventListener('change', update)
  useHostStore.subscribe(update)
  useTheme.subscribe(paint)
  paint(useTheme.getState())
}
