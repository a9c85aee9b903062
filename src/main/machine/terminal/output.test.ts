import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { startTerminals, until, untilInStep, untilText, watch } from './test-support/harness'

const hasEnded = (pid: number): boolean => {
  try {
    return !process.kill(pid, 0)
  } catch {
    return true
  }
}

describe('the end of a process', () => {
  it('tells an exit code from a signal, and allows one process at a time', async () => {
    const { pane, sh } = startTerminals().createPane()
    const first = sh('read line; exit 3')
    expect(() => sh('true')).toThrow('already running')
    pane.type('\r')
    expect(await first.exited).toEqual({ code: 3, signal: null })
    expect(await sh('kill -9 $$').exited).toEqual({ code: null, signal: 9 })
  })

  it('loses no output in many fast exits, even with a busy reader', async () => {
    const { createPane } = startTerminals()
    const expected = Array.from({ length: 900 }, (_, n) => `line-number-${n + 1}`).join('\n')
    for (let round = 0; round < 10; round++) {
      const runs = Array.from({ length: 10 }, () => {
        const { pane, sh } = createPane()
        return { pane, ...sh('seq -f line-number-%g 900') }
      })
      // Keeps this thread from reading while the processes write and exit.
      if (round % 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
      for (const { pane, exited } of runs) {
        await exited
        expect(await pane.read()).toBe(expected)
        pane.dispose()
      }
    }
  })

  it('loses no output when it comes while the PTY is paused', async () => {
    const { createPane, stallWorker } = startTerminals()
    const { pane, heard, sh } = createPane()
    await pane.read()
    const worker = await stallWorker()
    pane.print('\r'.repeat(2 * 1024 * 1024))
    const { pid, exited } = sh('echo first; read line; seq 500')
    await until(() => expect(heard.output).toBe(1))
    pane.type('\r')
    // Paused, so the next batch is the one that is rescued when the PTY closes.
    await until(() => expect(heard.output).toBeGreaterThan(1))
    expect(hasEnded(pid)).toBe(true)
    worker.release()
    await exited
    expect((await pane.read()).split('\n').slice(-500)).toEqual(
      Array.from({ length: 500 }, (_, n) => `${n + 1}`),
    )
  })

  it('does not let an unfinished sequence swallow what follows', async () => {
    const { pane, sh } = startTerminals().createPane()
    await sh('printf "one \\033]0;unfinished"').exited
    await sh('printf two').exited
    expect(await pane.read()).toBe('one two')
  })

  it('follows from disposing of the terminal', async () => {
    const { pane, sh } = startTerminals().createPane()
    const { exited } = sh('echo ready; exec cat')
    await untilText(pane, 'ready')
    const saving = pane.save()
    pane.dispose()
    await exited
    expect((await saving).length).toBeGreaterThan(0)
    await expect(pane.read()).rejects.toThrow('closed')
  })
})

describe('a flood', () => {
  const flood = 'seq -f "\x1b[32m%g\x1b[0m héllo 世界, a line of a log" 60000'

  it('is not held up by a stuck viewer, which is sent little and catches up later', async () => {
    const { pane, sh } = startTerminals().createPane()
    const [stuck, keen] = [watch(pane), watch(pane)]
    await stuck.ready()
    stuck.withholdAcks()
    await sh(flood).exited
    const sent = stuck.received.map((message) => ('data' in message ? message.data.length : 0))
    expect(sent.reduce((a, b) => a + b)).toBeLessThan(256 * 1024)
    stuck.resumeAcks()
    await untilInStep(pane, stuck)
    await untilInStep(pane, keen)
    expect(stuck.text()).toContain('59500 héllo')

    pane.print('streaming again')
    expect(stuck.received.at(-1)?.type).toBe('output')
  })

  it('shows a slow viewer screens while it lasts, and the scrollback afterwards', async () => {
    const { pane, sh } = startTerminals().createPane()
    const viewer = watch(pane)
    await viewer.ready()
    viewer.withholdAcks()
    const { exited } = sh('exec yes "a line that never ends its flood"')
    await until(() => expect(viewer.text()).toContain('flood'))
    await until(() => {
      viewer.resumeAcks()
      viewer.withholdAcks()
      expect(viewer.received.filter(({ type }) => type === 'screen').length).toBeGreaterThan(2)
      expect(viewer.terminal.buffer.normal.length).toBe(24)
    })
    viewer.resumeAcks()
    viewer.input(Buffer.from('\x03'))
    await exited
    await untilInStep(pane, viewer)
  })

  it('loses nothing when it is slowed for the keys of another pane', async () => {
    const { createPane } = startTerminals()
    const [flooded, typedIn] = [createPane(), createPane()]
    typedIn.sh('exec cat')
    const typist = watch(typedIn.pane)
    const typing = setInterval(() => typist.input(Buffer.from('x')), 50)
    const viewer = watch(flooded.pane)
    await flooded.sh(flood).exited.finally(() => clearInterval(typing))
    await untilInStep(flooded.pane, viewer)
    expect(await flooded.pane.read(1)).toBe('60000 héllo 世界, a line of a log')
  })

  it('pauses while the mirror lags', async () => {
    const { createPane, stallWorker, folder } = startTerminals()
    const { pane, heard, sh } = createPane()
    const other = startTerminals().createPane()
    await pane.read()
    const worker = await stallWorker()
    const { exited } = sh(`${flood}; touch done`)
    await until(() => expect(heard.output).toBeGreaterThan(0))
    // The same flood, started later, gets all the way through another worker.
    await other.sh(flood).exited
    expect(existsSync(join(folder, 'done'))).toBe(false)
    worker.release()
    await exited
    expect(await pane.read(1)).toBe('60000 héllo 世界, a line of a log')
  })
})

it('is not stalled by an absurd repeat count', async () => {
  const { pane, sh } = startTerminals().createPane()
  const viewer = watch(pane)
  await viewer.ready()
  await sh('printf "a\\033[2000000000b\\033[2000000000Sb\\033[2b"').exited
  await untilInStep(pane, viewer)
  expect(viewer.text()).toBe('\n bbb')
})

describe('input', () => {
  it('reports keys, but not focus or mouse reports, and passes on all of them', async () => {
    const { createPane, folder } = startTerminals()
    const { pane, heard, sh } = createPane()
    const inputs = ['\x1b[I', 'a', '\x1b[<0;3;4M', '\x1b[M !!', '\x1b[1;2R']
    const { exited } = sh(`stty raw -echo; echo ready; head -c ${inputs.join('').length} > got`)
    await untilText(pane, 'ready')
    const viewer = watch(pane)
    for (const input of inputs) viewer.input(Buffer.from(input))
    await exited
    expect(readFileSync(join(folder, 'got'), 'utf8')).toBe(inputs.join(''))
    expect(heard.keys).toEqual(['a', '\x1b[1;2R'])
  })

  it.each([
    ['', '', ''],
    ['\x1b[?2004h', '\x1b[200~', '\x1b[201~'],
  ])('delivers a large paste exactly after %j', async (mode, start, end) => {
    const { createPane, folder } = startTerminals()
    const { pane, sh } = createPane()
    const text = 'pasted 世界\n'.repeat(15_000)
    const bytes = Buffer.byteLength(start + text + end)
    const { exited } = sh(`stty raw -echo; printf "%sready" "$1"; head -c ${bytes} > got`, mode)
    await untilText(pane, 'ready')
    await pane.paste(text)
    await exited
    expect(readFileSync(join(folder, 'got'), 'utf8')).toBe(start + text + end)
  })

  it('erases a whole character on Backspace', async () => {
    const { createPane, folder } = startTerminals()
    const { pane, sh } = createPane()
    const { exited } = sh('head -n 1 > got')
    pane.type('a世\x7fb\r')
    await exited
    expect(readFileSync(join(folder, 'got'), 'utf8')).toBe('ab\n')
  })
})
