import { clipboard, type NativeImage } from 'electron'

/** The clipboard of Electron 41, which has no `ClipboardItem`. */
interface OlderClipboard {
  readImage(): NativeImage
}

function isOlder(api: object): api is OlderClipboard {
  return 'readImage' in api
}

/** As a PNG. Null when the clipboard holds no image. */
export async function readClipboardImage(): Promise<Uint8Array<ArrayBuffer> | null> {
  if (isOlder(clipboard)) {
    const image = clipboard.readImage()
    return image.isEmpty() ? null : new Uint8Array(image.toPNG())
  }
  const item = (await clipboard.read()).find(({ types }) => types.includes('image/png'))
  const image = await item?.getType('image/png')
  return image && 'arrayBuffer' in image ? new Uint8Array(await image.arrayBuffer()) : null
}
