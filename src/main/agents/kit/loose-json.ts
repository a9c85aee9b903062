// Reads JSON of unknown shape without failing. Transcripts have millions of lines of many shapes,
// so these helpers stand in for schemas there.
import * as z from 'zod'

export type Fields = Record<string, unknown>

/** For a schema's field that only adds detail. A value of another type counts as absent. */
export const optionalText = z.string().optional().catch(undefined)

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {}
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : []
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

/** A message's content, be it a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content
  const parts = listOf(content).map(
    ({ text, type }) => stringOf(text) ?? (/image/i.test(stringOf(type) ?? '') ? '[image]' : ''),
  )
  return parts.filter(Boolean).join('\n')
}

export function jsonText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
}
