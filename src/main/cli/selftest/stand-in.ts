// The selftest's agent, a bundle of its own. It has no model, and keeps the prompts that it is given.
//
//   stand-in [--resume ID]   a conversation
//   stand-in --echo          answers each line in capitals
//   stand-in --idle          does nothing, until its input ends
import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { openOwnTerminal } from '../../platform/own-terminal'
import { type Entry, parseTranscript, SCRATCH_VARIABLE, transcriptFile } from './stand-in-record'

const CTRL_C = '\x03'

function echo(): void {
  const { input, print } = openOwnTerminal()
  createInterface({ input }).on('line', (line) => print(line.toUpperCase()))
  print('Listening.')
}

function converse(resumed: string | undefined): void {
  const { input, print } = openOwnTerminal()
  const id = resumed ?? randomUUID()
  const file = transcriptFile(process.env[SCRATCH_VARIABLE] ?? '', id)
  const keep = (entry: Entry): void => appendFileSync(file, `${JSON.stringify(entry)}\n`)
  const report = (status: 'working' | 'idle'): void => {
    const words = [join(__dirname, 'reprise.cjs'), 'track', id, '--status', status]
    const { stderr, error } = spawnSync(process.execPath, words, { encoding: 'utf8' })
    if (error || stderr) print(`"reprise track" said: ${error?.message ?? stderr}`)
  }
  const past = resumed ? parseTranscript(readFileSync(file, 'utf8')) : []
  const earlier = past.flatMap((entry) => (entry.kind === 'turn' ? entry.prompt : []))

  const stop = (): void => {
    keep({ kind: 'stopped' })
    process.exit()
  }
  process.on('SIGTERM', stop)
  // Windows asks by Ctrl+C, which real agents read as a key.
  input.setRawMode(true).on('data', (keys) => keys.includes(CTRL_C) && stop())
  keep({ kind: 'started', pid: process.pid, cwd: process.cwd() })
  print(`Conversation ${id}.`)
  report('idle')
  createInterface({ input }).on('line', (prompt) => {
    report('working')
    keep({ kind: 'turn', prompt, earlier })
    earlier.push(prompt)
    print(`Noted, as turn ${earlier.length}.`)
    report('idle')
  })
}

const [mode, value] = process.argv.slice(2)
if (mode === '--idle') process.stdin.resume()
else if (mode === '--echo') echo()
else converse(mode === '--resume' ? value : undefined)
