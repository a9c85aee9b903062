// The flood: coloured log lines of about 100 bytes, some of them not ASCII.
import { join } from 'node:path'
import { writeFile } from './files'

export const MIB = 2 ** 20
export const FLOOD_END = 'the flood has ended'
export const FLOOD_SIZE = { cols: 120, rows: 40 }

const LEVELS = ['\x1b[32mINFO \x1b[0m', '\x1b[33mWARN \x1b[0m', '\x1b[1;31mERROR\x1b[0m']
const SUBJECTS = [
  'compiled src/index.ts',
  'naïve café → ready ✓',
  '日本語のログ',
  'GET /api/items 200',
]

/** @returns the file, whose last line is `FLOOD_END` */
export function writeFlood(folder: string, mebibytes: number): string {
  const lines: string[] = []
  for (let bytes = 0, n = 0; bytes < mebibytes * MIB; n++) {
    const hash = (Math.imul(n, 2_654_435_761) >>> 0).toString(16).padStart(8, '0')
    const line = `\x1b[2m${String(n).padStart(7, '0')}\x1b[0m ${LEVELS[n % 3]} \x1b[36mworker-${n % 7}\x1b[0m ${SUBJECTS[n % 4]} request=${hash} in ${n % 997} ms\n`
    lines.push(line)
    bytes += Buffer.byteLength(line)
  }
  return writeFile(join(folder, `flood-${mebibytes}.log`), `${lines.join('')}${FLOOD_END}\n`)
}
