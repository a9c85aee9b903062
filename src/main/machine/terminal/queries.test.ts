import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { DEFAULT_COLOURS } from './colours'
import { startTerminals, until, untilInStep, untilText, watch } from './test-support/harness'

const LIGHT = {
  ...DEFAULT_COLOURS,
  foreground: '#102030',
  background: '#fafbfc',
  cursor: '#ff0000',
}

const EXCHANGES = [
  ['\x1b[5n', '\x1b[0n'],
  ['\x1b[6n', '\x1b[1;1R'],
  ['\x1b[?6n', '\x1b[?1;1R'],
  ['\x1b[c', '\x1b[?1;2c'],
  ['\x1b[>c', '\x1b[>0;276;0c'],
  ['\x1b[>q', '\x1bP>|xterm.js()\x1b\\'],
  ['\x1b[4$p', '\x1b[4;2$y'],
  ['\x1b[?2026$p', '\x1b[?2026;2$y'],
  ['\x1b[?2031$p', '\x1b[?2031;2$y'],
  ['\x1bP$qr\x1b\\', '\x1bP1$r1;24r\x1b\\'],
  ['\x1b[>5u\x1b[?u', '\x1b[?5u'],
  ['\x1b[14t', '\x1b[4;408;640t'],
  ['\x1b[16t', '\x1b[6;17;8t'],
  ['\x1b[18t', '\x1b[8;24;80t'],
  ['\x1b[?996n', '\x1b[?997;2n'],
  ['\x1b]10;?\x07', '\x1b]10;rgb:1010/2020/3030\x1b\\'],
  ['\x1b]11;?\x1b\\', '\x1b]11;rgb:fafa/fbfb/fcfc\x1b\\'],
  ['\x1b]12;?\x07', '\x1b]12;rgb:ffff/0000/0000\x1b\\'],
  ['\x1b]4;1;?;67;?\x07', '\x1b]4;1;rgb:cdcd/0000/0000\x1b\\\x1b]4;67;rgb:5f5f/8787/afaf\x1b\\'],
  ['\x1b]11;rgb:1/22/333\x07\x1b]11;?\x07', '\x1b]11;rgb:1111/2222/3333\x1b\\'],
  ['\x1b]111\x07\x1b]11;?\x07', '\x1b]11;rgb:fafa/fbfb/fcfc\x1b\\'],
  ['\x1b]7501;?\x1b\\', '\x1b]7501;?\x1b\\'],
]
const QUERIES = EXCHANGES.map(([query]) => query).join('')

/** Prints its argument, then records its input up to a newline. */
const RECORD = 'stty raw -echo; printf "%sready" "$1"; head -n 1 > got'

function startRecorder() {
  const world = startTerminals()
  const created = world.createPane()
  async function record(output: string, meanwhile = async () => {}): Promise<string> {
    const { exited } = created.sh(RECORD, output)
    await untilText(created.pane, 'ready')
    await meanwhile()
    created.pane.type('\n')
    await exited
    return readFileSync(join(world.folder, 'got'), 'utf8').slice(0, -1)
  }
  return { ...world, ...created, record }
}

it.each([0, 1, 2])('answers each query once with %i viewers', async (count) => {
  const { terminals, pane, heard, record } = startRecorder()
  terminals.setColours(LIGHT)
  const viewers = Array.from({ length: count }, () => watch(pane))
  for (const viewer of viewers) await viewer.ready()
  const replies = await record(QUERIES, async () => {
    for (const viewer of viewers) await untilInStep(pane, viewer)
  })
  expect(replies.replace(/\(.*?\)/, '()')).toBe(EXCHANGES.map(([, reply]) => reply).join(''))
  expect(heard.keys).toEqual([])
})

it('neither answers nor reports printed output', async () => {
  const { pane, heard, record } = startRecorder()
  const viewer = watch(pane)
  const replies = await record('', async () => {
    pane.print(`${QUERIES}\x1b]0;printed\x07`)
    await untilInStep(pane, viewer)
  })
  expect(replies).toBe('')
  expect(heard.reports).toEqual([])
})

it('never gives a reply to a later process', async () => {
  const { pane, sh, folder, stallWorker } = startRecorder()
  await pane.read()
  const worker = await stallWorker()
  sh('printf "%s" "$1"', QUERIES)
  const later = await until(() => sh(RECORD, ''))
  worker.release()
  await untilText(pane, 'ready')
  pane.type('\n')
  await later.exited
  expect(readFileSync(join(folder, 'got'), 'utf8')).toBe('\n')
})

it('tells a program that asked when the theme turns light', async () => {
  const { terminals, record } = startRecorder()
  const replies = await record('\x1b[?2031h', async () => {
    terminals.setColours(LIGHT)
    terminals.setColours(LIGHT)
  })
  expect(replies).toBe('\x1b[?997;2n')
})

it('passes on titles, agent states and shell reports', async () => {
  const { heard, record } = startRecorder()
  await record('\x1b]2;héllo\x07\x1b]7501;state=working:app=x\x1b\\\x1b]7777;0;/a;b\x07')
  expect(heard.reports).toEqual(['title héllo', 'state working', 'shell 0;/a;b'])
})
