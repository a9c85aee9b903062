// Subagents' transcripts are `agent-<id>.jsonl`. They are in `<session>/subagents`, a workflow's
// two folders further down, and those from before Claude Code 2.1 beside the session's transcript.
import { basename, join } from 'node:path'
import * as z from 'zod'
import type { FileScan } from '../kit/file-scan'
import { namesIn, unlessMissing } from '../kit/files'
import { headerIn } from '../kit/json-lines'
import { untilChanged } from '../kit/until-changed'

export const SUBAGENT_NAME = /^agent-[\w-]+\.jsonl$/

const FirstMessage = z.object({
  sessionId: z.string(),
  message: z.object({ content: z.unknown() }),
})

const originOf = untilChanged((file) => {
  const first = headerIn(file, FirstMessage)
  // Claude Code ran such subagents by itself at each start, to fill a cache.
  return first && { parentId: first.sessionId, isWarmUp: first.message.content === 'Warmup' }
})

const namesInProject = untilChanged((project) =>
  namesIn(project).filter((name) => SUBAGENT_NAME.test(name)),
)

export function addSubagents(sessionFolder: string, scan: FileScan): void {
  const [folder, parentId] = [join(sessionFolder, 'subagents'), basename(sessionFolder)]
  scan.addSubagents(folder, parentId)
  for (const run of scan.namesIn(join(folder, 'workflows'))) {
    const names = scan.namesIn(join(folder, 'workflows', run))
    for (const name of names.filter((name) => SUBAGENT_NAME.test(name)))
      scan.add(join(folder, 'workflows', run, name), basename(name, '.jsonl'), {
        facts: { parentId },
      })
  }
}

export function addEarlySubagent(file: string, scan: FileScan): void {
  const origin = scan.attempt(() => originOf(file))
  if (!origin) scan.passOver(file)
  else if (!origin.isWarmUp)
    scan.add(file, basename(file, '.jsonl'), { facts: { parentId: origin.parentId } })
}

export function earlySubagentsOf(project: string, id: string): string[] {
  return namesInProject(project)
    .map((name) => join(project, name))
    .filter((file) => unlessMissing(() => originOf(file))?.parentId === id)
}
