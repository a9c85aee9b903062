import type { ReactNode } from 'react'
import { Button } from '../ui/button'
import { endUpload, megabytes, useUploads } from './upload'

export function UploadProgress(): ReactNode {
  const uploads = useUploads((store) => store.uploads)
  return uploads.map(({ id, name, size, sent }) => (
    <section
      key={id}
      className="corner-card stack unless-quick"
      aria-label={`Uploading ${name}`}
      data-area
    >
      <strong className="clip">Uploading {name}</strong>
      <progress aria-label="Sent" max={Math.max(1, size)} value={sent} />
      <div className="line" aria-live="off">
        <p className="grow prose countdown">
          {megabytes(sent)} of {megabytes(size)}
        </p>
        <Button onClick={() => endUpload(id)}>Cancel</Button>
      </div>
    </section>
  ))
}
