// An agent in a tmux of the scratch machine's own, which goes with the machine's other processes.
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { CoreAgent } from './agent-driver'
import { type Machine, READY_TEXT } from './machine'
import { runProgram } from './reprise'

export async function startInTmux(
  machine: Machine,
  agent: CoreAgent,
  command: string,
  cwd: string,
) {
  const tmux = async (...words: string[]) =>
    (await runProgram(['tmux', '-S', join(machine.root, 'tmux'), ...words], { env: machine.env }))
      .stdout
  const untilText = (text: string) =>
    expect.poll(() => tmux('capture-pane', '-p'), { intervals: [100] }).toContain(text)
  const say = async (text: string) => {
    await expect.poll(() => tmux('capture-pane', '-p')).not.toContain('interrupt')
    // As a paste, since agents take an Enter that follows very fast typing for a line break.
    await tmux('set-buffer', text, ';', 'paste-buffer', '-p')
    await untilText(text)
    await tmux('send-keys', 'Enter')
  }
  await tmux(
    'new-session',
    '-d',
    '-x',
    '120',
    '-y',
    '60',
    '-c',
    cwd,
    ';',
    'send-keys',
    command,
    'Enter',
  )
  await untilText(READY_TEXT[agent])
  return {
    say,
    async remember(word: string) {
      await say(`remember ${word}`)
      await untilText(`noted ${word}`)
    },
  }
}
