// The schemas that params and results are made of. A value has one schema, whichever way it goes.
import * as z from 'zod'
import { LARGEST_SIZE } from './terminal-size'

/** Of a pane, tab, workspace, split or request. Ids become file names and objects' keys. */
export const id = z
  .string()
  .regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, "_" or "-"')
  .refine((text) => !(text in Object.prototype), 'is a reserved word')
export const name = z
  .string()
  .regex(/^[^\p{Cc}\u2028\u2029]*$/u, 'must be one line of text, with no control characters')
  .trim()
  .min(1, 'must not be blank')
  .max(200, 'must be at most 200 characters')
export const word = z.string().regex(/^[^\0]*$/, 'must not contain a NUL character')
export const path = word.min(1).max(4096)
/** A remote's name, or `local`. */
export const hostName = z.string().min(1).max(200)
/** A pane's id, or its name where that is unique. */
export const paneIdOrName = z.string().min(1).max(200)
export const direction = z.enum(['row', 'column'])
export const firstPrompt = word.max(100_000)
/** In epoch milliseconds, up to the last that a `Date` holds. */
export const epochTime = z.number().min(0).max(8.64e15)
export const timeoutSeconds = z.number().min(0).max(86_400).optional()
/** False leaves the caller's view where it is. */
export const focus = z.boolean().optional()

export const terminalSize = z.object({
  cols: z.int().min(2).max(LARGEST_SIZE.cols),
  rows: z.int().min(1).max(LARGEST_SIZE.rows),
})

export const noParams = z.object({})
export const ofPane = z.object({ pane: paneIdOrName })
/** `host` is `local` by default. */
export const onHost = z.object({ host: hostName.optional() })

/** The result of a method that has none. What a newer host sends in its place is ignored. */
export const nothing = z
  .unknown()
  .optional()
  .transform(() => undefined)
export const strings = z.array(z.string())
export const textOrNull = z.string().nullable()
/** Detail that is not worth refusing the whole value for. */
export const detailOrNull = textOrNull.catch(null)

/** Drops the items that this build cannot read, such as a newer host's, and keeps the rest. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(z.unknown())
    .transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []))
}

/** A failed check as one line, which names each field. */
export function describeIssues({ issues }: z.ZodError): string {
  return issues
    .map((issue) => (issue.path.length > 0 ? `${issue.path.join('.')}: ` : '') + issue.message)
    .join('; ')
}

export const commitId = z
  .string()
  .regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/, 'must be a full commit id')

const colour = z.string().regex(/^#[0-9a-f]{6}$/i, 'must be a colour such as "#1a2b3c"')

/** A terminal's colours. `ansi` holds the first 16. */
export const paletteSchema = z.object({
  foreground: colour,
  background: colour,
  cursor: colour,
  ansi: z.array(colour).length(16),
})
