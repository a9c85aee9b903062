import { type ReactNode, useEffect, useState } from 'react'
import type { ChangedFile, Side } from '../../shared/protocol/git'
import { bytesOf, type Source, useContent } from './source'

const TYPES: Record<string, string> = {
  ...{ png: 'png', jpg: 'jpeg', jpeg: 'jpeg', gif: 'gif', webp: 'webp' },
  ...{ avif: 'avif', bmp: 'bmp', ico: 'x-icon', svg: 'svg+xml' },
}

const UNREADABLE = 'It cannot be read as a picture.'

/** Undefined for a file that is no picture. */
export function pictureTypeOf(path: string): string | undefined {
  const extension = path.split('.').at(-1)?.toLowerCase() ?? ''
  return Object.hasOwn(TYPES, extension) ? `image/${TYPES[extension]}` : undefined
}

function Picture({
  source,
  file,
  side,
}: {
  source: Source
  file: ChangedFile
  side: Side
}): ReactNode {
  const { value, failure } = useContent(source, file, side)
  const [shown, setShown] = useState<{ address: string; remark: string }>()
  const type = pictureTypeOf(file.path)
  useEffect(() => {
    if (!value) return
    const address = URL.createObjectURL(new Blob([bytesOf(value)], { type }))
    setShown({ address, remark: '' })
    return () => URL.revokeObjectURL(address)
  }, [value, type])
  const label = side === 'old' ? 'Before' : 'After'
  return (
    <figure>
      <figcaption className="aside">
        {[label, failure ?? shown?.remark].filter(Boolean).join(' · ')}
      </figcaption>
      {shown && shown.remark !== UNREADABLE && (
        <img
          src={shown.address}
          alt={`${file.path}, ${label.toLowerCase()}`}
          onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
            setShown({ ...shown, remark: `${naturalWidth} × ${naturalHeight}` })
          }
          onError={() => setShown({ ...shown, remark: UNREADABLE })}
        />
      )}
    </figure>
  )
}

export function PictureDiff({ source, file }: { source: Source; file: ChangedFile }): ReactNode {
  return (
    <div className="pictures">
      {file.kind !== 'added' && <Picture source={source} file={file} side="old" />}
      {file.kind !== 'deleted' && <Picture source={source} file={file} side="new" />}
    </div>
  )
}
