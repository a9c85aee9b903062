import { dirname } from 'node:path'
import { app, clipboard, dialog, ipcMain, shell } from 'electron'
import * as z from 'zod'
import { viewPlaceSchema } from '../../shared/protocol/host-methods'
import { messageOf } from '../../shared/protocol/messages'
import { type AppRequests, IPC, QUIT_CHOICES } from '../../shared/window/bridge'
import { isSafeLink } from '../../shared/window/links'
import type { StatePaths } from '../platform/paths'
import { prepareSettingsFile } from '../server/settings/settings-file'
import { readClipboardImage } from './clipboard-image'
import { exportSession } from './export-session'
import type { Lifecycle } from './lifecycle'
import type { OpenWindow, Windows } from './windows'

type Handlers = {
  [Name in keyof AppRequests]: (
    from: OpenWindow,
    argument: unknown,
  ) => ReturnType<AppRequests[Name]>
}

const portNumber = z.int().min(1).max(65_535)

async function openSettings(file: string): Promise<string | null> {
  try {
    prepareSettingsFile(file)
  } catch (error) {
    return `Could not create ${file}: ${messageOf(error)}`
  }
  const failure = await shell.openPath(file)
  return failure ? `No program opened ${file} (${failure}). Open it in your editor.` : null
}

export function answerPageRequests(
  windows: Windows,
  lifecycle: Lifecycle,
  paths: StatePaths,
): void {
  // Left to itself, a dialog opens in Downloads every time.
  let startFolder = app.getPath('home')
  const handlers: Handlers = {
    connect: ({ relay }) => relay.connect(),
    pickFolder: async ({ window }) => {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: startFolder,
        properties: ['openDirectory', 'createDirectory'],
      })
      const [picked = null] = filePaths
      if (picked) startFolder = dirname(picked)
      return picked
    },
    readClipboard: async () => clipboard.readText(),
    readClipboardImage,
    writeClipboard: async (_from, text) => clipboard.writeText(z.string().parse(text)),
    openSettings: () => openSettings(paths.settingsFile),
    openLocalPort: (_from, port) =>
      shell.openExternal(`http://localhost:${portNumber.parse(port)}`),
    openLink: async (_from, address) => {
      if (typeof address === 'string' && isSafeLink(address))
        await shell.openExternal(new URL(address).href)
    },
    exportSession: ({ window }, request) => exportSession(window, paths, request),
    keepView: async (from, place) => windows.keepView(from, viewPlaceSchema.parse(place)),
    newWindow: async () => windows.add(),
    quit: async () => app.quit(),
    chooseQuit: (_from, choice) => lifecycle.choose(z.enum(QUIT_CHOICES).parse(choice)),
  }

  ipcMain.handle(IPC.request, (event, name: keyof AppRequests, argument: unknown) => {
    const from = windows.senderOf(event)
    if (!from || !Object.hasOwn(handlers, name)) throw new Error('The request was refused.')
    return handlers[name](from, argument)
  })
  ipcMain.on(IPC.toHost, (event, connection, message) => {
    windows.senderOf(event)?.relay.sendToHost(connection, message)
  })
}
