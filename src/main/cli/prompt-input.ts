// A prompt's text from an argument, a file or standard input.
import { createReadStream } from 'node:fs'
import type { Readable } from 'node:stream'
import type { Command } from 'commander'
import { HostError, messageOf } from '../../shared/protocol/messages'
import { LONGEST_PROMPT } from '../../shared/protocol/queue-schemas'
import { decodeText } from '../base/text'

/** No character takes more than four bytes, so this leaves room for blank lines around the text. */
const MOST_BYTES = LONGEST_PROMPT * 5

/** Null once the input passes `mostBytes`. The rest is then not read. */
export async function readText(input: Readable, mostBytes: number): Promise<string | null> {
  const pieces: Buffer[] = []
  let bytes = 0
  for await (const piece of input) {
    bytes += piece.length
    if (bytes > mostBytes) return null
    pieces.push(piece)
  }
  return decodeText(Buffer.concat(pieces))
}

async function readPrompt(file: string): Promise<string> {
  const input = file === '-' ? process.stdin : createReadStream(file)
  const text = await readText(input, MOST_BYTES).catch((error: unknown) => {
    const source = file === '-' ? 'Standard input' : `The file "${file}"`
    throw new HostError('invalid', `${source} cannot be read. ${messageOf(error)}`)
  })
  if (text !== null) return text
  throw new HostError(
    'invalid',
    `The prompt is past the limit of ${LONGEST_PROMPT.toLocaleString('en')} characters. Put the text in a file, and name that file in a shorter prompt.`,
  )
}

/** Undefined when neither is given. The host tidies the text, and judges it. */
export async function promptFrom(
  command: Command,
  text: string | undefined,
  file: string | undefined,
): Promise<string | undefined> {
  if (text !== undefined && file !== undefined)
    command.error('error: give the text or --file, not both')
  if (file !== undefined) return readPrompt(file)
  return text === '-' ? readPrompt('-') : text
}
