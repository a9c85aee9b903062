// A terminal takes only text, so a pasted image or a dropped file goes in as its path.
import type { ClipboardEvent, DOMAttributes, DragEvent } from 'react'
import { messageOf } from '../../shared/protocol/messages'
import type { PaneId } from '../../shared/protocol/pane'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { showError } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { hostState } from '../host/store'
import { existingTerminal } from '../terminal/open-terminals'
import { quotePath } from './quote-path'
import { uploadFile } from './upload'

interface Offered {
  file: File
  isFolder: boolean
}

/** Where the pane's programs can read it. Null if the user cancelled, or closed the pane. */
async function pathFor(paneId: PaneId, { file, isFolder }: Offered): Promise<string | null> {
  const pane = hostState().panes[paneId]
  if (!pane) return null
  const ownPath = pane.host === LOCAL_HOST ? bridge.pathOfFile(file) : ''
  if (ownPath && !/\p{Cc}/u.test(ownPath)) return ownPath
  if (isFolder) throw new Error('It is a folder. Drop its files, or an archive of it.')
  if (pane.offline) throw new Error(`${pane.host} is not connected.`)
  return uploadFile(paneId, file)
}

async function insertFiles(paneId: PaneId, offers: Offered[]): Promise<void> {
  for (const offered of offers) {
    try {
      const path = await pathFor(paneId, offered)
      if (path === null) return
      // One paste each, since agents attach an image only when a paste is its path alone.
      existingTerminal(paneId)?.terminal.paste(`${quotePath(path)} `)
    } catch (error) {
      showError(`${offered.file.name} was not uploaded. ${messageOf(error)}`)
    }
  }
}

/** Text wins over an image: a spreadsheet, for one, copies its cells as both. */
export async function pasteClipboard(paneId: PaneId): Promise<void> {
  const text = await bridge.readClipboard()
  const image = text ? null : await bridge.readClipboardImage()
  if (image) await insertFiles(paneId, [{ file: new File([image], 'image.png'), isFolder: false }])
  else existingTerminal(paneId)?.terminal.paste(text)
}

/** Must run during the event, after which the items are gone. */
function filesIn({ items }: DataTransfer): Offered[] {
  return [...items].flatMap((item) => {
    const file = item.getAsFile()
    return file ? { file, isFolder: item.webkitGetAsEntry()?.isDirectory ?? false } : []
  })
}

/** The handlers that let a pane take files. */
export function fileReceivers(paneId: PaneId): DOMAttributes<HTMLElement> {
  return {
    onDragOver: (event: DragEvent): void => {
      if (!event.dataTransfer.types.includes('Files')) return
      event.preventDefault()
      event.dataTransfer.dropEffect = 'copy'
    },
    onDrop: (event: DragEvent): void => {
      const offers = filesIn(event.dataTransfer)
      if (offers.length === 0) return
      event.preventDefault()
      existingTerminal(paneId)?.focus()
      void insertFiles(paneId, offers)
    },
    onPasteCapture: (event: ClipboardEvent): void => {
      const offers = filesIn(event.clipboardData)
      // A file manager copies a file along with its name, which is not what was meant.
      const isOnDisk = offers.some(({ file }) => bridge.pathOfFile(file))
      const isText = event.clipboardData.getData('text/plain') !== '' && !isOnDisk
      if (offers.length === 0 || isText || event.target instanceof HTMLInputElement) return
      event.preventDefault()
      event.stopPropagation()
      void insertFiles(paneId, offers)
    },
  }
}
