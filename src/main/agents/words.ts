// Command lines as people write them, turned into words and back. Nothing here runs a shell.
import * as z from 'zod'
import { lineSyntax } from '../platform/programs'

export { splitCommands } from '../platform/posix/command-lines'

export const { split: splitWords, join: joinWords, inFolder: lineInFolder } = lineSyntax

/** A list of words, or a line to split as a shell would. */
export const commandSchema = z
  .union([z.string(), z.array(z.string())], 'must be a line, or a list of words')
  .transform((value, context) => {
    const words = typeof value === 'string' ? splitWords(value) : value
    if (words === null)
      context.addIssue('must be one command and its arguments, without | ; && > or $')
    return words ?? z.NEVER
  })
  .pipe(z.array(z.string()).min(1))
