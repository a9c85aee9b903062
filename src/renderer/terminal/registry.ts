import type { ITerminalOptions } from '@xterm/xterm'
import type { PaneId } from '../../shared/protocol/pane'
import type { Appearance } from '../../shared/protocol/state'
import { bridge } from '../host/bridge'
import { callHost } from '../host/connection'
import { focusedPaneId } from '../host/selectors'
import { hostState, useHostStore } from '../host/store'
import { paletteFor, xtermTheme } from '../theme/palettes'
import { useTheme } from '../theme/theme'
import { fontFamilyOf } from './font'
import { isMadeAtLaunch } from './launch-queue'
import { views } from './open-terminals'
import { TerminalView } from './terminal-view'

export function currentLook(): ITerminalOptions {
  const { appearance, preferences } = hostState()
  const theme = useTheme.getState()
  return {
    theme: xtermTheme(paletteFor(theme, appearance)),
    cursorStyle: appearance.cursorStyle ?? 'block',
    cursorBlink: appearance.cursorBlink ?? false,
    // Many programs assume a dark background, or keep the colours they chose before a theme change.
    minimumContrastRatio: theme === 'light' ? 4.5 : 3,
    fontFamily: fontFamilyOf(appearance),
    fontSize: appearance.fontSize,
    scrollback: appearance.scrollback,
    macOptionIsMeta: preferences.optionAsMeta,
  }
}

export function terminalFor(paneId: PaneId): TerminalView {
  const existing = views.get(paneId)
  if (existing) return existing
  const { client, hasOwnView } = useHostStore.getState()
  const view = new TerminalView(paneId, client, currentLook(), hasOwnView ? 'yields' : 'claims')
  if (isMadeAtLaunch() && paneId !== focusedPaneId(hostState())) view.waitForTurn()
  views.set(paneId, view)
  return view
}

function restyle(): void {
  for (const view of views.values()) view.setLook(currentLook())
}

/** The host answers programs that ask for the colours, so it has to know them. */
function reportColours(): void {
  const { client, state } = useHostStore.getState()
  // A browser's theme gives way to that of the app's own windows.
  if (!client || (!bridge.desktop && state?.info.mode === 'app')) return
  void callHost('terminal.setColours', paletteFor(useTheme.getState(), state?.appearance))
}

function hasOtherColours(now?: Appearance, before?: Appearance): boolean {
  const coloursOf = (appearance?: Appearance): string =>
    JSON.stringify(paletteFor(useTheme.getState(), appearance))
  return now !== before && coloursOf(now) !== coloursOf(before)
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
    const isNewClient = client !== before.client
    if (isNewClient) for (const view of views.values()) view.setClient(client)
    if (isNewClient || hasOtherColours(state?.appearance, before.state?.appearance)) reportColours()
  })
}
