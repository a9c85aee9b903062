// Grok resumes in the working folder of the session's group, even if that folder has gone.
import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { makePrivateFolder } from '../../base/files'
import type { LocatedSession } from '../history-contract'
import { textOrEmpty } from '../kit/files'
import { realFolder } from '../kit/store-location'
import { folderOf, groupsIn, sessionsIn } from './folders'
import { changeSummary, summaryIfReadable } from './summary'

const LONGEST_NAME = 255
/** In a group whose working folder is too long to be its name, this file holds that folder. */
export const GROUP_LABEL = '.cwd'

/** Grok also escapes the five marks that `encodeURIComponent` leaves. */
function encode(cwd: string): string {
  const escaped = (mark: string): string => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`
  return encodeURIComponent(cwd).replace(/[!'()*]/g, escaped)
}

export function groupFor(store: string, cwd: string): string {
  const name = encode(cwd)
  if (name.length <= LONGEST_NAME) return join(sessionsIn(store), name)
  // The name of such a group has a hash in it, so only Grok can make the group.
  const group = groupsIn(store).find((path) => textOrEmpty(join(path, GROUP_LABEL)).trim() === cwd)
  if (group) return group
  throw new Error(`Grok has no place for sessions of ${cwd} yet. Run it there once, and retry.`)
}

export function moveSession(session: LocatedSession, chosen: string, isChosen: boolean): void {
  const folder = folderOf(session)
  const recorded = folder && summaryIfReadable(folder)?.info.cwd
  if (!folder || !recorded || (!isChosen && existsSync(recorded))) return
  const cwd = realFolder(chosen)
  const group = groupFor(session.store, cwd)
  const moved = join(group, session.id)
  makePrivateFolder(group)
  renameSync(folder, moved)
  changeSummary(moved, ({ info }) => ({ info: { ...info, cwd } }))
}
