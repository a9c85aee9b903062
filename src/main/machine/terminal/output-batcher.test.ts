import { expect, it } from 'vitest'
import { OutputBatcher } from './output-batcher'

function batchesOf(chunks: Uint8Array[]): string[] {
  const batches: string[] = []
  const batcher = new OutputBatcher((batch) => batches.push(Buffer.from(batch).toString()))
  for (const chunk of chunks) {
    batcher.push(chunk)
    batcher.flush()
  }
  batcher.end()
  return batches
}

it('never ends a batch inside a sequence or a character', () => {
  const units = [
    'a',
    '\x1b[31;1m',
    '世',
    '😀',
    '\x1b]0;é\x07',
    '\x1b]8;;x\x1b\\',
    '\x1bP$qm\x1b\\',
    '\x1b(0',
  ]
  const bytes = Array.from(Buffer.from(units.join('')), (byte) => Uint8Array.of(byte))
  expect(batchesOf(bytes)).toEqual(units)
})

it('does not hold an endless sequence', () => {
  const chunks = [Buffer.from('\x1b]52;c;'), ...new Array(20).fill(Buffer.alloc(64 * 1024, 'A'))]
  const longest = Math.max(...batchesOf(chunks).map((batch) => batch.length))
  expect(longest).toBeLessThan(512 * 1024)
})
