import type { ITerminalOptions } from '@xterm/xterm'
import type { PaneId } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { hostState, useHostStore } from '../host/store'
import { PALETTES, xtermTheme } from '../theme/palettes'
import { useTheme } from '../theme/theme'
import { fontFamilyOf } from './font'
import { TerminalView } from './terminal-view'

const views = new Map<PaneId, TerminalView>()

function currentLook(): ITerminalOptions {
  const { appearance, preferences } = hostState()
  const theme = useTheme.getState()
  return {
    theme: xtermTheme(theme),
    // Many programs assume a dark background, or keep the colours they chose before a theme change.
    minimumContrastRatio: theme === 'light' ? 4.5 : 3,
    fontFamily: fontFamilyOf(appearance),
    fontSize: appearance.fontSize,
    scrollback: appearance.scrollback,
    macOptionIsMeta: preferences.optionAsMeta,
  }
}

export function existingTerminal(paneId: PaneId): TerminalView | undefined {
  return views.get(paneId)
}

export function terminalFor(paneId: PaneId): TerminalView {
  const view =
    views.get(paneId) ?? new TerminalView(paneId, useHostStore.getState().client, currentLook())
  views.set(paneId, view)
  return view
}

function restyle(): void {
  for (const view of views.values()) view.setLook(currentLook())
}

/** The host answers programs that ask for the colours, so it has to know them. */
function reportColours(): void {
  if (!useHostStore.getState().client) return
  void callHost('terminal.setColours', PALETTES[useTheme.getState()])
}

export function keepTerminalsInStep(): void {
  useTheme.subscribe(() => {
    restyle()
    reportColours()
  })
  useHostStore.subscribe(({ client, state }, before) => {
    for (const [paneId, view] of views) {
      // A pane that has moved has another terminal, under the same id.
      const host = state?.panes[paneId]?.host
      if (host && host === (before.state?.panes[paneId]?.host ?? host)) continue
      view.dispose()
      views.delete(paneId)
    }
    const isOptionChanged =
      state?.preferences.optionAsMeta !== before.state?.preferences.optionAsMeta
    if (state?.appearance !== before.state?.appearance || isOptionChanged) restyle()
    if (client === before.client) return
    for (const view of views.values()) view.setClient(client)
    reportColours()
  })
}
