import { describe, expect, it } from 'vitest'
import { startTerminals, untilInStep, untilText, watch } from './test-support/harness'
import { stateOf } from './test-support/terminal-state'

const PRINT = 'printf "%s" "$1"'
const MODES = '\x1b[?1;1003;1004;1006;2004h\x1b[>1u\x1b[?25l\x1b[5 q\x1b[4h\x1b[31;44m\x1b(0'
const numbered = (count: number) => Array.from({ length: count }, (_, n) => `old ${n}`)

async function modesOf(pane: Parameters<typeof watch>[0]) {
  const viewer = watch(pane)
  await viewer.ready()
  viewer.detach()
  const { screen, region, modes, mouseEncoding, keyboard, cursor } = stateOf(viewer.terminal)
  return { screen, region, modes, mouseEncoding, keyboard, shape: cursor.slice(2) }
}

describe('what a dead process leaves', () => {
  it('is settled into ordinary lines with default modes', async () => {
    const { createPane } = startTerminals()
    const { pane, sh } = createPane()
    const viewer = watch(pane)
    await sh(PRINT, `before\n\x1b[?1049h\x1b[3Htop\x1b[5Hbottom\x1b[2;9r${MODES}`).exited
    await pane.settle()
    pane.print('quiet')
    expect(await pane.read()).toBe('before\ntop\n\nbottom\nquiet')
    await untilInStep(pane, viewer)
    expect(await modesOf(pane)).toEqual(await modesOf(createPane().pane))
    expect(viewer.terminal.buffer.active.getLine(4)?.getCell(0)?.isAttributeDefault()).toBe(true)
  })

  it('is settled below text that lies under the cursor', async () => {
    const { pane, sh } = startTerminals().createPane()
    await sh(PRINT, 'input\nstatus\x1b[H').exited
    await pane.settle()
    pane.print('next')
    expect(await pane.read()).toBe('input\nstatus\nnext')
  })

  it.each(['', '\x1b[?1049h'])(
    'has its modes reset where the cursor is, after %j',
    async (mode) => {
      const { createPane } = startTerminals()
      const { pane, sh } = createPane()
      const viewer = watch(pane)
      await sh(PRINT, `${mode}\x1b[2;9rprompt$ ${MODES}`).exited
      pane.resetInputModes()
      pane.print('quit')
      expect(await pane.read()).toBe('prompt$ quit')
      await untilInStep(pane, viewer)
      expect(await modesOf(pane)).toEqual(await modesOf(createPane().pane))
    },
  )

  it('has its modes reset, but not those of the prompt that followed', async () => {
    const { pane, sh } = startTerminals().createPane()
    sh(`${PRINT}; exec cat`, '\x1b[?1003;1004h\x1b]7777;137\x07\x1b[?2004hprompt$')
    await untilText(pane, 'prompt$')
    pane.resetInputModes()
    expect((await modesOf(pane)).modes).toMatchObject({
      mouseTrackingMode: 'none',
      sendFocusMode: false,
      bracketedPasteMode: true,
    })
  })
})

describe('a saved screen', () => {
  it('comes back settled, in colour and at its own size', async () => {
    const { createPane } = startTerminals()
    const first = createPane({ size: { cols: 20, rows: 5 } })
    const long = 'a line that wraps around, 世界 and all'
    await first.sh(PRINT, `\x1b[32m${long}\n\x1b[?1049hfull screen${MODES}`).exited
    const { pane } = createPane({ saved: await first.pane.save() })
    expect(pane.size).toEqual({ cols: 20, rows: 5 })
    expect(await pane.read()).toBe(`${long}\nfull screen`)
    expect(await pane.read(1)).toBe('full screen')
    const viewer = watch(pane)
    await viewer.ready()
    expect(viewer.terminal.buffer.active.getLine(0)?.getCell(0)?.getFgColor()).toBe(2)
    expect(await modesOf(pane)).toEqual(await modesOf(createPane({ size: pane.size }).pane))
  })

  it('says so when damaged, and leaves the pane usable', async () => {
    const { createPane, logged } = startTerminals()
    const first = createPane({ size: { cols: 20, rows: 5 } })
    first.pane.print('some text')
    const saved = await first.pane.save()
    const flipped = Array.from(saved, (_, at) => saved.map((byte, n) => (n === at ? ~byte : byte)))
    for (const damaged of [...flipped, saved.slice(0, -1), new Uint8Array()]) {
      const { pane } = createPane({ saved: damaged })
      pane.print('usable')
      expect(await pane.read()).toMatch(/the saved screen was damaged.*\nusable$/)
      expect(pane.size.cols).toBe(80)
    }
    expect(logged).toEqual([])
  })

  it.each([
    ['cut', (saved: Uint8Array) => saved.slice(0, saved.length / 2)],
    ['zero-filled', (saved: Uint8Array) => saved.slice().fill(0, saved.length / 2)],
    ['missing a block', (saved: Uint8Array) => saved.slice().fill(0, 2048, 2560)],
  ])('shows the lines that can be read when it is %s', async (_name, damage) => {
    const { createPane } = startTerminals()
    const first = createPane({ scrollback: 3000 })
    first.pane.print(numbered(2000).join('\r\n'))
    const { pane } = createPane({ scrollback: 3000, saved: damage(await first.pane.save()) })
    const lines = (await pane.read()).split('\n')
    expect(lines.pop()).toContain('damaged. Above is what could be read.')
    expect(lines.length).toBeGreaterThan(500)
    expect(lines).toEqual(numbered(lines.length))
  })

  it('gathers no blank lines over many restarts', async () => {
    const { createPane } = startTerminals()
    let saved: Uint8Array | undefined
    for (let cycle = 0; cycle < 5; cycle++) {
      const { pane, sh } = createPane({ saved })
      await sh(PRINT, `${cycle % 2 ? '\x1b[2J\x1b[H' : ''}run ${cycle}\n\n\n`).exited
      await pane.settle()
      saved = await pane.save()
    }
    expect(await createPane({ saved }).pane.read()).toBe('run 0\nrun 1\nrun 2\nrun 3\nrun 4')
  })

  describe.each([3, 40])('of %i lines', (count) => {
    async function restore() {
      const { createPane } = startTerminals()
      const first = createPane()
      first.pane.print(numbered(count).join('\r\n'))
      return createPane({ saved: await first.pane.save() })
    }

    it.each([
      ['appends', ''],
      ['clears the screen', '\x1b[2J\x1b[H'],
      ['clears screen and scrollback', '\x1b[2J\x1b[3J\x1b[H'],
      ['clears scrollback, then the screen', '\x1b[3J\x1b[H\x1b[2J'],
      ['erases from the top', '\x1b[H\x1b[J'],
      [
        'redraws each row',
        `${numbered(24)
          .map((_, row) => `\x1b[${row + 1}H\x1b[K`)
          .join('')}\x1b[H`,
      ],
      ['resets the terminal', '\x1bc'],
    ])('stays visible, then reachable when a program %s', async (_, start) => {
      const { pane, sh } = await restore()
      const viewer = watch(pane)
      await viewer.ready()
      const { active } = viewer.terminal.buffer
      expect(active.getLine(active.baseY + active.cursorY - 1)?.translateToString(true)).toBe(
        `old ${count - 1}`,
      )
      const { exited } = sh('printf "%snew" "$1"', start)
      viewer.fit({ cols: 60, rows: 20 })
      await exited
      expect(await pane.read()).toBe([...numbered(count), 'new'].join('\n'))
      await untilInStep(pane, viewer)
    })

    it('can be cleared once the user has entered something', async () => {
      const { pane, sh } = await restore()
      const { exited } = sh(`read line; ${PRINT}`, '\x1b[H\x1b[2J\x1b[3Jclean')
      pane.type('\r')
      await exited
      expect(await pane.read()).toBe('clean')
    })
  })

  it('gives up its oldest lines when the scrollback is full', async () => {
    const { pane, sh } = startTerminals().createPane({ scrollback: 30 })
    pane.print(`${numbered(100).join('\r\n')}\r\n`)
    await sh(PRINT, '\x1b[2J\x1b[3J\x1b[Hnew').exited
    expect(await pane.read()).toBe([...numbered(100).slice(-30), 'new'].join('\n'))
  })
})
