import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { createTerminals } from './terminals'
import { startTerminals, until, untilInStep, untilText, watch } from './test-support/harness'

it('replaces a crashed worker, and keeps processes, text, modes and pending work', async () => {
  const { createPane, stallWorker, logged, folder } = startTerminals()
  const { pane, heard, sh } = createPane()
  const viewer = watch(pane)
  pane.print('saved\r\n')
  await pane.save()
  const { exited } = sh(
    'stty raw -echo; printf "$1"; head -n 1 > first; printf "$2"; head -n 1 > second',
    '\x1b[?2004h\x1b[5nrecent\r\n',
    '\x1b[cunparsed',
  )
  await untilText(pane, 'recent')

  const worker = await stallWorker()
  const batches = heard.output
  pane.type('\n')
  await until(() => expect(heard.output).toBeGreaterThan(batches))
  const reading = pane.read()
  worker.crash()
  expect(await reading).toBe('saved\nrecent\nunparsed')
  expect(logged).toEqual([expect.stringContaining('a test crashed it')])

  await untilInStep(pane, viewer)
  expect(viewer.terminal.modes.bracketedPasteMode).toBe(true)
  pane.type('\n')
  expect(await exited).toEqual({ code: 0, signal: null })
  const got = ['first', 'second'].map((name) => readFileSync(join(folder, name), 'utf8'))
  expect(got).toEqual(['\x1b[0n\n', '\x1b[?1;2c\n'])
})

it('fails requests instead of hanging when no worker can start', async () => {
  const { folder } = startTerminals()
  const logged: string[] = []
  const workerFile = join(folder, 'missing.cjs')
  const terminals = createTerminals({ workerFile, log: (message) => logged.push(message) })
  const ignore = () => {}
  const pane = terminals.create({
    size: { cols: 80, rows: 24 },
    scrollback: 10,
    events: {
      output: ignore,
      keys: ignore,
      title: ignore,
      programState: ignore,
      shellReport: ignore,
    },
  })
  await expect(pane.read()).rejects.toThrow('keeps stopping')
  await terminals.dispose()
  expect(logged[0]).toContain('missing.cjs')
})
