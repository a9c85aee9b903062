// The command among a user's other tools: their terminal, their shell, and a bug report.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile, writeScript } from '../support/files'
import { expect, type Reprise, runProgram, test } from '../support/reprise'
import { useStandIn } from '../support/stand-in'

/** A tmux of the scratch machine's own stands for any terminal, with `reprise` on its PATH. */
async function openTerminal({ machine, env, command }: Reprise, shell: string) {
  const bin = join(machine.root, 'bin')
  writeScript(join(bin, 'reprise'), `exec ${command.join(' ')} "$@"`)
  const tmux = async (...words: string[]) => {
    const all = ['tmux', '-u', '-S', join(machine.root, 'tmux'), '-f', '/dev/null', ...words]
    return (await runProgram(all, { env })).stdout
  }
  await tmux('new', '-d', '-x', '90', '-y', '30', `PATH=${bin}:${env.PATH} exec ${shell}`)
  const screen = () => tmux('capture-pane', '-p')
  return {
    tmux,
    screen,
    keys: (...keys: string[]) => tmux('send-keys', ...keys),
    shows: (text: string | RegExp) => expect.poll(screen, { intervals: [100] }).toMatch(text),
  }
}

test('attach puts a real agent in another terminal, and leaves both as they were', async ({
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open(['claude'], { name: 'api' })
  const session = await reprise.remember(pane, 'walrus')
  expect((await reprise.cli('attach', 'api')).stderr).toContain('needs a terminal')
  const terminal = await openTerminal(reprise, 'bash --norc')

  await terminal.keys('before=$(stty -g); reprise attach api', 'Enter')
  await terminal.shows('noted walrus')
  await terminal.keys('remember otter')
  await terminal.shows('remember otter')
  await terminal.keys('Enter')
  await terminal.shows('noted otter')
  await terminal.keys('C-]')
  // Until the shell's prompt is back, the command may still read keys.
  await terminal.shows(/is still running\.\s+\S*[$#]/)
  await terminal.keys('[ "$before" = "$(stty -g)" ]; echo same $?', 'Enter')
  await terminal.shows('same 0')
  expect(
    await terminal.tmux('display', '-p', '#{alternate_on}#{mouse_any_flag}#{cursor_flag}'),
  ).toBe('001\n')
  expect(await reprise.untilStatus(pane, 'idle')).toMatchObject({ sessionId: session })
})

test('an attached pane follows the size, gets one reply to a query, and ends the command when closed', async ({
  machine,
  reprise,
}) => {
  await reprise.start()
  const pane = await reprise.open()
  // It says "asked" once the replies have begun, so that Enter cannot overtake them.
  const asks = writeScript(
    join(machine.root, 'asks'),
    String.raw`stty -echo -icanon; printf '\033[6n\033[c'; dd bs=1 count=1 >/dev/null 2>&1; echo asked; echo "replies: $(head -n 1 | tr -cd Rc)."; stty sane -onlcr; printf 'step\ndown'; stty sane; echo`,
  )
  const terminal = await openTerminal(reprise, 'bash --norc')
  await terminal.keys(`reprise attach ${pane}; echo ended $?`, 'Enter')
  await terminal.shows(/project[$#]/)
  await terminal.keys('stty size', 'Enter')
  await terminal.shows('30 90')
  await terminal.tmux('resize-window', '-x', '70', '-y', '20')
  await expect
    .poll(() => terminal.keys('stty size', 'Enter').then(terminal.screen))
    .toContain('20 70')

  await terminal.keys(asks, 'Enter')
  await terminal.shows('asked')
  await terminal.keys('Enter')
  await terminal.shows('replies: Rc.\nstep\n    down')
  await terminal.keys(`reprise=${reprise.command.join('\\ ')}; $reprise attach ${pane}`, 'Enter')
  await reprise.untilText(pane, 'That is the pane')
  await reprise.call('pane.close', { pane })
  await terminal.shows(/The pane has closed.\s+ended 1/)
})

const LOADING = {
  'bash --norc': 'source <(reprise completion bash)',
  'zsh -f': 'autoload -U compinit; compinit -u; source <(reprise completion zsh)',
  'fish -N': 'reprise completion fish | source',
}

for (const [shell, load] of Object.entries(LOADING)) {
  test(`${shell.split(' ')[0]} completes verbs, options, panes and files`, async ({
    machine,
    reprise,
  }) => {
    await reprise.start()
    await reprise.open(undefined, { name: 'web server' })
    const terminal = await openTerminal(reprise, shell)
    await terminal.keys(`${load}; cd ${machine.project}; expr 40 + 2`, 'Enter')
    await terminal.shows(/^42/m)
    for (const [typed, completed] of [
      ['reprise pan', 'reprise pane'],
      ['wai', 'pane wait'],
      ['we', 'wait web\\ server'],
      ['--sta', 'server --status'],
      ['id', '--status idle'],
    ]) {
      await terminal.keys('--', typed, 'Tab')
      await terminal.shows(completed)
    }
    await terminal.keys('C-u', 'reprise sessions export x -o REA', 'Tab')
    await terminal.shows('-o README.md')
  })
}

test('a bug report has the state of things, and no secret, title or conversation @long', async ({
  machine,
  reprise,
}) => {
  useStandIn(reprise)
  reprise.writeSettings({ agents: { codex: { command: 'env PHRASE=hunter2 codex' } } })
  await reprise.start()
  const pane = await reprise.open(['claude', '--append-system-prompt', 'pelican'], {
    name: 'heron',
  })
  await reprise.remember(pane, 'walrus')
  writeFile(
    `${reprise.paths.logFile}.1`,
    `SyntaxError: Unexpected token, "tell me of otters" is not valid JSON\nkey ${machine.env.ANTHROPIC_API_KEY}\n`,
  )

  const { bundle, findings } = await reprise.json('doctor', '--bundle')
  expect(findings).toContainEqual(
    expect.objectContaining({
      subject: 'Codex version',
      detail: expect.stringContaining('as tested'),
    }),
  )
  const text = readFileSync(bundle, 'utf8')
  expect(statSync(bundle).mode & 0o077).toBe(0)
  expect(JSON.parse(text)).toMatchObject({
    host: { mode: 'headless' },
    panes: [{ id: pane, agent: 'claude', hasSession: true, readiness: { ready: true } }],
    settings: { scrollback: 10_000, agents: { count: 1 } },
    log: expect.arrayContaining([expect.stringContaining('Started'), 'key <secret>']),
  })
  expect(text).not.toMatch(/walrus|heron|pelican|otters|hunter2|sk-mock/)
  expect(text).not.toContain(machine.home)
})
