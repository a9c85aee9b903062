// Tells a state folder that is new from one whose volume is not mounted yet. An empty workspace
// started there would hide the real one.
import { existsSync, rmSync } from 'node:fs'
import { danglingLink, readIfPresent, writePrivateFile } from '../../base/files'
import { mountPointOf } from '../../platform/mounts'
import type { StatePaths } from '../../platform/paths'

/** Call it before anything is made in the state folder. */
export function requireStateVolume({ home, database, volumeNote }: StatePaths): void {
  if (existsSync(database)) return
  const refusal = (cause: string, obstacle: string): Error =>
    new Error(
      `Reprise's state folder ${home} is not there: ${cause}. Mount its volume and try again, ` +
        `or to start with no panes, remove ${obstacle}.`,
    )
  const link = danglingLink(home)
  if (link) throw refusal(`${link.path} leads to ${link.target}, which is missing`, 'that link')
  const volume = readIfPresent(volumeNote)?.toString()
  if (volume && mountPointOf(volume) !== volume)
    throw refusal(`nothing is mounted at ${volume}`, volumeNote)
}

/** Notes which volume the state folder is on, unless the note would come and go with that volume. */
export function noteStateVolume({ home, volumeNote }: StatePaths): void {
  const volume = mountPointOf(home)
  if (volume === mountPointOf(volumeNote)) rmSync(volumeNote, { force: true })
  else writePrivateFile(volumeNote, volume)
}
