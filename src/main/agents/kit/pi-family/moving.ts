// Pi and OMP work in the folder that a transcript's header names, wherever they are started.
import { randomUUID } from 'node:crypto'
import { basename, join, relative } from 'node:path'
import type { Invocation } from '../../invocation'
import type { SessionMoving } from '../../moving-contract'
import { readJsonLines } from '../line-reader'
import { stringOf } from '../loose-json'
import { asReminder, moveFiles, setFirstFolder } from '../refiling'
import { realFolder } from '../store-location'
import { appendLineSync } from '../transcript-files'
import { type Filing, transcriptsOf } from './filing'

/** What a new line needs in order to follow the last entry, from which a resume goes back. */
export function nextEntry(file: string): { id: string; parentId: string; timestamp: string } {
  let parentId: string | undefined
  for (const { values } of readJsonLines(file, 0))
    parentId = stringOf(values.findLast(({ type }) => type !== 'session')?.id) ?? parentId
  if (!parentId) throw new Error(`${file} has no entry for another to follow.`)
  return { id: randomUUID().slice(0, 8), parentId, timestamp: new Date().toISOString() }
}

/** @param folderOf where the agent looks for the transcripts of this launch */
export function movingOf(filing: Filing, folderOf: (launch: Invocation) => string): SessionMoving {
  return {
    isFiledByFolder: true,
    refile(session, cwd, store, invocation) {
      const [file, ...others] = transcriptsOf(filing, session)
      if (!file || others.length > 0)
        throw new Error(`Sessions in several folders have the id ${session.id}.`)
      const moved = join(session.store, relative(store, folderOf(invocation)), basename(file))
      setFirstFolder(file, realFolder(cwd))
      moveFiles(file, moved)
      // OMP has a folder of the same name beside the transcript.
      moveFiles(file.replace(/\.jsonl$/, ''), moved.replace(/\.jsonl$/, ''))
    },
    // The entry with which an extension speaks to the model.
    tell(session, note) {
      for (const file of transcriptsOf(filing, session))
        appendLineSync(file, {
          ...{ type: 'custom_message', customType: 'reprise-move', ...nextEntry(file) },
          ...{ content: asReminder(note), display: false },
        })
    },
  }
}
