// OMP keeps images outside the transcript, in files that are named by their hashes. A compaction
// can turn the earlier conversation into such images.
import { join } from 'node:path'
import { withLog } from '../kit/keeping/log-bytes'
import { fileFingerprint } from '../kit/transcript-files'

const REFERENCE = /"blob:sha256:([0-9a-f]{64})"/g
/** Past this many transcripts, all are forgotten and read once more. */
const MAX_TRANSCRIPTS = 1000

interface Progress {
  end: number
  fingerprint: string
  hashes: Set<string>
}

const known = new Map<string, Progress>()

/** Reads only what the transcript has gained since the last call. */
export function blobsOf(file: string, store: string): string[] {
  const earlier = known.get(file)
  const holds = earlier && earlier.fingerprint === fileFingerprint({ file }, earlier.end)
  const hashes = holds ? earlier.hashes : new Set<string>()
  const end = withLog(file, (log) => {
    for (const { bytes } of log.lines(holds ? earlier.end : 0))
      for (const [, hash = ''] of bytes.toString('latin1').matchAll(REFERENCE)) hashes.add(hash)
    return log.lineStart(log.size)
  })
  if (known.size >= MAX_TRANSCRIPTS) known.clear()
  known.set(file, { end, fingerprint: fileFingerprint({ file }, end), hashes })
  return [...hashes].map((hash) => join(store, 'blobs', hash))
}
