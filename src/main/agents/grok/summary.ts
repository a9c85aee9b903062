import { join } from 'node:path'
import * as z from 'zod'
import { parseJson, readText, textOrEmpty, writeIfChanged } from '../kit/files'
import { type Fields, optionalText } from '../kit/loose-json'
import { SUMMARY } from './folders'

const Summary = z.looseObject({
  info: z.looseObject({ cwd: z.string() }),
  generated_title: optionalText,
  title_is_manual: z.boolean().optional().catch(undefined),
})
type Summary = z.infer<typeof Summary>

/** Null for a damaged file. Throws for a file that cannot be read. */
export function readSummary(folder: string): Summary | null {
  return parseJson(readText(join(folder, SUMMARY)), Summary)
}

/** For when the summary only adds detail. */
export function summaryIfReadable(folder: string): Summary | null {
  return parseJson(textOrEmpty(join(folder, SUMMARY)), Summary)
}

export function changeSummary(folder: string, change: (summary: Summary) => Fields): void {
  const [file, summary] = [join(folder, SUMMARY), readSummary(folder)]
  if (!summary) throw new Error(`${file} is damaged.`)
  writeIfChanged(file, JSON.stringify({ ...summary, ...change(summary) }, null, 2))
}
