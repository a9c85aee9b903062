// The same lines are typed into a pane's shell and into a plain one, with the same start-up files.
// The two screens, and all that the user's own hooks saw, must be the same.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are shell code
import { join } from 'node:path'
import { findProgram } from '../../src/main/platform/programs'
import { bashPreexec, extraTool } from '../support/extra-tools'
import { textOf, writeFile, writeScript } from '../support/files'
import { expect, type Reprise, runProgram, test } from '../support/reprise'

type Shell = keyof typeof RC_FILES

const RC_FILES = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' }

/** Each sets a prompt, and defines `note`, which writes to a log for this shell alone. */
const OPENINGS = {
  bash: `PS1='$? ready> '
note() { echo "$*" >>~/"log-$WHICH"; }
note "start-up: $(declare -p PROMPT_COMMAND 2>&1) $(trap -p DEBUG) $PATH"`,
  zsh: `PS1='%? ready> '
note() { print -r -- "$*" >>~/"log-$WHICH" }
note "start-up: $precmd_functions $preexec_functions $chpwd_functions \${ZDOTDIR-unset} $PATH"`,
  fish: `set fish_greeting; set fish_autosuggestion_enabled 0
function fish_prompt; echo "$pipestatus ready> "; end
function note; echo $argv >>~/"log-$WHICH"; end
note "start-up: $PATH"`,
}

/** Reprise's own hooks are left out of the lists of hooks. */
const LINES = {
  bash: [
    'false | (exit 3) | true; : word',
    'echo "$_"; false | (exit 3)',
    'echo "$? ${PIPESTATUS[*]} $_"',
    ' echo hidden && true',
    '',
    'echo "$PROMPT_COMMAND"; printf "%s\\n" "${PROMPT_COMMAND[@]}" | grep -v -e __repris -e ^$',
    'echo "${precmd_functions[*]}, ${preexec_functions[*]}, ${ZDOTDIR-unset}"',
    'echo $- $SHELLOPTS $BASHOPTS $HISTCONTROL; alias; history',
  ],
  zsh: [
    'false | (exit 3) | true; : word',
    'echo "$_"; false | (exit 3)',
    'echo "$? $pipestatus $_"',
    '',
    'echo ${precmd_functions:#__repris*}, ${preexec_functions:#__repris*}, ${ZDOTDIR-unset}',
    'echo $-; setopt; trap; alias; history',
  ],
  fish: [
    'false | sh -c "exit 3"',
    'echo $status $pipestatus',
    'PATH="$HOME/mine:$PATH" folders; folders',
    'echo "[$ZDOTDIR]"',
  ],
}

/** In and out of a project that has a version of the agent, and with a folder added by hand. */
const projectLines = (shell: Shell) => [
  'cd own',
  'claude --version; folders',
  shell === 'fish' ? 'set PATH ~/mine $PATH' : 'PATH=~/mine:$PATH',
  'claude --version; folders',
  'cd ..',
  'folders',
  'cd own && folders && claude --version',
  'claude --version; folders',
]

async function compare(reprise: Reprise, shell: Shell, rc: string, lines: string[]) {
  const { home, project, env } = reprise.machine
  // A shim takes REPRISE_SHELL away, and a plain shell has none.
  for (const folder of [join(home, 'bin'), join(home, 'mine'), join(project, 'own/bin')])
    writeScript(join(folder, 'claude'), `echo "${folder} ran\${REPRISE_SHELL:+ with no shim}"`)
  writeScript(
    join(home, 'bin/folders'),
    'echo "$PATH" | tr : "\\n" | grep "^$HOME" | sed "s|$HOME||" | xargs',
  )
  const addBin = shell === 'fish' ? 'set PATH ~/bin $PATH' : 'PATH=~/bin:$PATH'
  writeFile(join(home, RC_FILES[shell]), `${OPENINGS[shell]}\n${addBin}\n${rc}\n`)
  const SHELL = findProgram(shell, env, '/') as string
  Object.assign(reprise.env, { SHELL, WHICH: 'pane' })
  await reprise.start()
  // The host reads a login's variables through the same files.
  await reprise.call('restore.check', {})
  const variables = Object.entries({ ...env, SHELL, WHICH: 'plain' }).map((pair) => pair.join('='))
  const plain = await reprise.open(['env', '-i', ...variables, SHELL])
  writeFile(join(home, 'log-pane'), '')

  const play = async (pane: string) => {
    const untilPrompt = (count: number) =>
      expect
        .poll(async () => (await reprise.read(pane)).match(/ready>/g)?.length, { intervals: [20] })
        .toBe(count)
    await untilPrompt(1)
    for (const [index, line] of ['note begun', ...lines].entries()) {
      await reprise.type(pane, `${line}\r`)
      await untilPrompt(index + 2)
    }
    return reprise.read(pane)
  }
  const [expected, screen] = await Promise.all([play(plain), reprise.open().then(play)])
  expect(screen).toBe(expected)
  // Until the first command, $_ and PIPESTATUS are left over from starting up.
  const logOf = (which: string) =>
    textOf(join(home, `log-${which}`)).replace(/^(?!start-up)[\s\S]*^begun$/m, '')
  const log = logOf('pane')
  expect(log).toBe(logOf('plain'))
  return { screen, log }
}

const SEEN = '$? ${PIPESTATUS[*]} $_'

for (const [name, rc] of Object.entries({
  'one prompt command': `PROMPT_COMMAND='note "prompt ${SEEN}"'`,
  'an array of prompt commands, and a DEBUG trap': `
    PROMPT_COMMAND=('note "prompt ${SEEN}"' 'note "second ${SEEN}"' 'armed=1')
    trap 'note "trap ${SEEN} \${armed-} $BASH_COMMAND" >&2; armed= # a comment' DEBUG`,
})) {
  test(`bash is as a plain shell with ${name}`, async ({ reprise }) => {
    const { log } = await compare(reprise, 'bash', `HISTCONTROL=ignoreboth\n${rc}`, LINES.bash)
    expect(log).toContain('prompt 3 1 3')
  })
}

for (const version of ['0.4.1', '0.7.0'] as const) {
  test(`bash is as a plain shell under bash-preexec ${version}${version === '0.7.0' ? '' : ' @long'}`, async ({
    reprise,
  }) => {
    const rc = `. ${bashPreexec(version)}
      preexec() { note "preexec $? $1"; }
      precmd() { note "precmd $? \${BP_PIPESTATUS[*]} $_"; }`
    const { log } = await compare(reprise, 'bash', rc, LINES.bash)
    expect(log).toContain(`preexec 0 ${LINES.bash[0]}`)
    expect(log).toContain('precmd 3 1 3')
  })
}

test('zsh is as a plain shell with hooks, a ZDOTDIR and an exec that does not happen', async ({
  reprise,
}) => {
  const rc = `ZDOTDIR=~/dot
    [[ -n $NEVER ]] && exec sh
    note "start-up: $(typeset -p ZDOTDIR) $PATH"
    before() { note "preexec $? $*" }; preexec_functions=(before)
    after() { note "precmd $? $pipestatus" }; precmd_functions=(after)
    false`
  expect((await compare(reprise, 'zsh', rc, LINES.zsh)).log).toContain('precmd 3 1 3')
})

test('fish is as a plain shell with event handlers', async ({ reprise }) => {
  const rc = `function before --on-event fish_preexec; note preexec $status $argv; end
    function after --on-event fish_prompt; note prompt $pipestatus; end`
  expect((await compare(reprise, 'fish', rc, LINES.fish)).log).toContain('prompt 1 3')
})

for (const shell of ['bash', 'zsh', 'fish'] as const) {
  const load = (command: string) =>
    shell === 'fish' ? `${command} | source` : `eval "$(${command})"`

  test(`${shell} is as a plain shell under direnv${shell === 'bash' ? '' : ' @long'}`, async ({
    machine,
    reprise,
  }) => {
    const envrc = writeFile(join(machine.project, 'own/.envrc'), 'PATH_add bin\n')
    await runProgram(['direnv', 'allow', envrc], { env: machine.env })
    // On a busy machine, direnv may otherwise warn that it is slow.
    const rc = `export DIRENV_WARN_TIMEOUT=1h\n${load(`direnv hook ${shell}`)}`
    const { screen } = await compare(reprise, shell, rc, projectLines(shell))
    expect(screen).toContain('own/bin ran\n/project/own/bin /bin')
  })

  test(`${shell} is as a plain shell under mise @long @conda`, async ({ machine, reprise }) => {
    writeFile(join(machine.project, 'own/mise.toml'), '[env]\n_.path = ["./bin"]\n')
    const rc = `export MISE_OFFLINE=1 MISE_TRUSTED_CONFIG_PATHS=$HOME
      ${load(`${extraTool('conda', 'mise')} activate ${shell}`)}`
    const { screen } = await compare(reprise, shell, rc, projectLines(shell))
    expect(screen).toContain('own/bin ran\n/project/own/bin /bin')
  })

  test(`${shell} is as a plain shell under starship @long @conda`, async ({ machine, reprise }) => {
    writeFile(
      join(machine.home, '.config/starship.toml'),
      `format = '$status$jobs$directory ready> '
      [status]
      disabled = false
      pipestatus = true
      pipestatus_format = 'pipe $pipestatus '
      format = '$status'`,
    )
    const rc = load(`${extraTool('conda', 'starship')} init ${shell}`)
    expect((await compare(reprise, shell, rc, LINES[shell])).screen).toContain('pipe 1|3')
  })
}
