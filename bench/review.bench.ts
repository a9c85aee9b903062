// What a checkpoint costs in a large repository, and how soon a large diff is on screen.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Machine } from '../e2e/support/machine'
import { git } from '../e2e/support/repositories'
import { runProgram } from '../e2e/support/reprise'
import { expect, test } from '../e2e/support/window'
import { saveCheckpoint } from '../src/main/machine/git/checkpoints'
import { checkoutOf, Git } from '../src/main/machine/git/git'
import { readWorkingTree } from '../src/main/machine/git/snapshot'
import { echoTimes } from './support/app-under-test'
import {
  interleaved,
  median,
  quantile,
  report,
  reportRatio,
  spread,
  timed,
} from './support/figures'

const FILES_A_FOLDER = 25

function writeFiles({ project }: Machine, count: number, lines: number, word: string): void {
  for (let file = 0; file < count; file++) {
    const number = Math.floor(file / FILES_A_FOLDER)
    const folder = join(project, `package${number % 40}`, `module${number}`)
    if (file % FILES_A_FOLDER === 0) mkdirSync(folder, { recursive: true })
    const line = (_: unknown, at: number) =>
      `export const value${at} = '${at % 20 === 5 ? word : 'same'} ${file}'\n`
    writeFileSync(join(folder, `file${file}.ts`), Array.from({ length: lines }, line).join(''))
  }
}

async function commitAll(machine: Machine): Promise<void> {
  git(machine, machine.project, 'add', '.')
  git(machine, machine.project, '-c', 'gc.auto=0', 'commit', '-qm', 'Add the files')
  git(machine, machine.project, 'gc', '--quiet')
  // Git rereads files that are as new as its index.
  await delay(1100)
  git(machine, machine.project, 'status')
}

const timeGit = ({ project, env }: Machine, ...args: string[]) =>
  timed(() => runProgram(['git', ...args], { cwd: project, env }))

test('a checkpoint among 50,000 files', async ({ machine }) => {
  writeFiles(machine, 50_000, 8, 'old')
  await commitAll(machine)
  await runProgram(['sync'], { env: machine.env })
  let turn = 0
  const checkpoint = () => {
    writeFiles(machine, 10, 8, `turn ${++turn}`)
    writeFileSync(join(machine.project, `new${turn}.ts`), `${turn}`)
    return timed(async () => {
      const checkout = await checkoutOf(new Git(machine.project, machine.env))
      await saveCheckpoint(
        checkout,
        { pane: 'p', turn, isBefore: false },
        await readWorkingTree(checkout),
      )
    })
  }
  await checkpoint()
  const [ours, baseline] = await interleaved(checkpoint, () => timeGit(machine, 'status'))
  reportRatio('a checkpoint, against git status', ours, baseline, 'ms')
})

test('a diff of 2,000 files', async ({ desktop, machine, reprise }) => {
  writeFiles(machine, 2000, 60, 'old')
  await commitAll(machine)
  writeFiles(machine, 2000, 60, 'new')
  const window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()
  await window.resize(1600, 1000)
  const changes = window.page.locator('[data-changes]')
  const open = async () => {
    const opened = window.page.evaluate(
      () =>
        new Promise<number>((resolve) => {
          let start = 0
          addEventListener('keydown', () => (start = performance.now()), { capture: true })
          const look = () =>
            document.querySelector('.diff-code')
              ? resolve(performance.now() - start)
              : requestAnimationFrame(look)
          look()
        }),
    )
    await window.shortcut('workspace.changes')
    return opened
  }
  const close = async () => {
    await reprise.call('changes.close', { id: await changes.getAttribute('data-changes') })
    await expect(changes).toBeHidden()
  }
  let round = 0
  const firstScreen = async () => {
    // No patch is left over from the round before.
    writeFiles(machine, 50, 60, `round ${++round}`)
    await delay(1000)
    const time = await open()
    await close()
    return time
  }
  report('the first opening, which loads its code', `${Math.round(await firstScreen())} ms`)
  const [ours, baseline] = await interleaved(firstScreen, () => timeGit(machine, 'diff'))
  reportRatio('the first screen, against git diff', ours, baseline, 'ms')
  report(
    'over twice git diff',
    spread(
      ours.map((ms) => ms - 2 * median(baseline)),
      ' ms',
    ),
  )

  const echo = async () => {
    await shell.focus()
    await delay(1000)
    return quantile(await echoTimes(window.page), 0.95)
  }
  const beside = async () => {
    await open()
    return echo().finally(close)
  }
  const [withDiff, alone] = await interleaved(beside, echo)
  reportRatio('echo beside it, p95', withDiff, alone, 'ms')
})
