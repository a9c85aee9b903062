import { create } from 'zustand'
import type { PaneId } from '../../shared/protocol/pane'
import { MAX_UPLOAD_BYTES, UPLOAD_PIECE_BYTES } from '../../shared/protocol/uploads'
import { askHost } from '../host/connection'

export interface Upload {
  id: string
  name: string
  size: number
  sent: number
}

export const useUploads = create<{ uploads: Upload[] }>(() => ({ uploads: [] }))

export function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toLocaleString('en', { maximumFractionDigits: 1 })} MB`
}

function change(update: (uploads: Upload[]) => Upload[]): void {
  useUploads.setState(({ uploads }) => ({ uploads: update(uploads) }))
}

/** Also cancels: an upload that is no longer listed sends no further piece. */
export function endUpload(id: string): void {
  change((uploads) => uploads.filter((upload) => upload.id !== id))
}

/** Stores a file on the pane's host. @returns its path there, or null if the user cancelled */
export async function uploadFile(pane: PaneId, file: File): Promise<string | null> {
  const { size } = file
  if (size > MAX_UPLOAD_BYTES) {
    throw new Error(`It has ${megabytes(size)}, and the limit is ${megabytes(MAX_UPLOAD_BYTES)}.`)
  }
  const id = crypto.randomUUID()
  // The name ends up typed into a terminal, where a control character would act as a key.
  const name = file.name.replace(/\p{Cc}/gu, '_')
  change((uploads) => [...uploads, { id, name, size, sent: 0 }])
  try {
    for (let offset = 0; ; offset += UPLOAD_PIECE_BYTES) {
      const sent = Math.min(size, offset + UPLOAD_PIECE_BYTES)
      const base64 = new Uint8Array(await file.slice(offset, sent).arrayBuffer()).toBase64()
      const { path } = await askHost('file.upload', {
        pane,
        uploadId: id,
        name,
        size,
        offset,
        base64,
      })
      if (!useUploads.getState().uploads.some((upload) => upload.id === id)) return null
      if (sent === size) return path
      change((uploads) =>
        uploads.map((upload) => (upload.id === id ? { ...upload, sent } : upload)),
      )
    }
  } finally {
    endUpload(id)
  }
}
