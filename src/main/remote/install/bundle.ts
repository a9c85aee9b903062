// The host bundle, as one platform gets it.
import { createHash } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { create as createTar } from 'tar'
import * as z from 'zod'

export const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'] as const
export type Platform = (typeof PLATFORMS)[number]

export interface Bundle {
  /** Its folder on the remote: the version, the platform and a checksum of the files. */
  name: string
  rank: string
  pack(): Promise<Buffer>
}

const manifestSchema = z.object({
  version: z.string().regex(/^\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/),
})

export function sha256(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex')
}

/** A file name that sorts, byte by byte, as its version does. A shell can compare no better. */
export function versionRank(version: string): string {
  const padded = version.replace(/\+.*/, '').replace(/\d+/g, (digits) => digits.padStart(8, '0'))
  // "_" sorts after the "-" of a pre-release.
  return padded.includes('-') ? padded : `${padded}_`
}

async function listFiles(root: string, platform: Platform, folder = ''): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true })
  const ownNames = [platform, `${platform}.node`, platform.replace('-', '_')]
  const holdsBinaries = /\/(prebuilds|build\/koffi)\/$/.test(folder)
  const wanted = holdsBinaries ? entries.filter(({ name }) => ownNames.includes(name)) : entries
  const lists = wanted.map((entry) =>
    entry.isDirectory()
      ? listFiles(root, platform, `${folder}${entry.name}/`)
      : [folder + entry.name],
  )
  return (await Promise.all(lists)).flat().sort()
}

export async function readBundle(bundleDir: string, platform: Platform): Promise<Bundle> {
  const manifest = await readFile(join(bundleDir, 'bundle.json'), 'utf8')
  const { version } = manifestSchema.parse(JSON.parse(manifest))
  const files = await listFiles(bundleDir, platform)
  // Of the contents, not the archive: that differs with file times and with zlib's version.
  const checksum = createHash('sha256')
  for (const file of files) {
    checksum.update(`${sha256(await readFile(join(bundleDir, file)))} ${file}\n`)
  }
  return {
    name: `${version}-${platform}-${checksum.digest('hex').slice(0, 16)}`,
    rank: versionRank(version),
    pack: () =>
      createTar({ cwd: bundleDir, gzip: true, portable: true, follow: true }, files).concat(),
  }
}
