// The settings as a start reads them: the user's file, with the last good values where it is wrong.
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { danglingLink, readIfPresent, writePrivateFile } from '../../base/files'
import { decodeText } from '../../base/text'
import type { StatePaths } from '../../platform/paths'
import {
  type LastGood,
  lastGoodOf,
  NOTHING_REMEMBERED,
  parseSettings,
  type SettingsReading,
  unreadableSettings,
} from './parse-settings'
import type { Settings } from './settings'

const withEntries = z.object({ launchEntries: z.array(z.string()) })

export function readLastGood(paths: StatePaths): LastGood {
  const text = textOrEmpty(paths.lastGoodSettings)
  return {
    settings: lastGoodOf(parseSettings(text).settings).settings,
    launchEntries: parseJson(text, withEntries)?.launchEntries ?? [],
  }
}

export function keepLastGood(paths: StatePaths, current: Settings): void {
  const { settings, launchEntries } = lastGoodOf(current)
  try {
    writePrivateFile(paths.lastGoodSettings, JSON.stringify({ ...settings, launchEntries }))
  } catch {
    // The store reports a full disk.
  }
}

export function readSettings(file: string, last = NOTHING_REMEMBERED): SettingsReading {
  try {
    const bytes = readIfPresent(file)
    if (!bytes) {
      const link = danglingLink(file)
      if (!link) return parseSettings('')
      return unreadableSettings(`${link.path} leads to ${link.target}, which is not there`, last)
    }
    const text = decodeText(bytes)
    // A power cut leaves a file so, and an editor does for a moment as it saves.
    if (/^[\s\0]*$/.test(text) && !isDeepStrictEqual(last, NOTHING_REMEMBERED))
      return unreadableSettings('it is empty (for the defaults, write {} in it)', last)
    return parseSettings(text, last)
  } catch (error) {
    return unreadableSettings(messageOf(error), last)
  }
}
