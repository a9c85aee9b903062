import { create } from 'zustand'
import { OWN_PALETTES, type ThemeName } from '../../shared/terminal/schemes'
import { useHostStore } from '../host/store'
import { paletteFor } from './palettes'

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
  style.setProperty('--page', OWN_PALETTES[theme].background)
  style.setProperty(
    '--terminal',
    paletteFor(theme, useHostStore.getState().state?.appearance).background,
  )
}

export function followTheme(): void {
  const update = (): void => useTheme.setState(wantedTheme(), true)
  systemIsDark.addEventListener('change', update)
  useHostStore.subscribe(({ state }, before) => {
    if (state?.appearance === before.state?.appearance) return
    update()
    paint(useTheme.getState())
  })
  useTheme.subscribe(paint)
  paint(useTheme.getState())
}
