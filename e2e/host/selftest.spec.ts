// `reprise selftest`: it passes on a sound machine, leaves no trace, and each of its checks can fail.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { statePaths } from '../../src/main/platform/paths'
import type { Check } from '../../src/shared/protocol/selftest'
import { filesHolding, filesUnder, textOf, writeFile, writeScript } from '../support/files'
import { processesOf } from '../support/processes'
import { test as base, expect } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'
import { type Reprise, runProgram } from '../support/reprise'
import { quote } from '../support/ssh/account'

const NAMES = 'host pty shell folder typed-agent hook resume stop clean-up'.split(' ')
/** The usual time is too short for a machine that is busy with other tests. */
const AMPLE_TIME = ['--timeout', '200']

class User {
  readonly home: string
  readonly temporary: string
  readonly env: Record<string, string>

  constructor(readonly reprise: Reprise) {
    const { home, root } = reprise.machine
    this.home = home
    this.temporary = join(root, 'temporary files')
    mkdirSync(this.temporary)
    this.env = { TMPDIR: this.temporary }
  }

  write(name: string, text: string): void {
    writeFile(join(this.home, name), `${text}\n`)
  }

  /** Runs `code` first in each process whose arguments match. */
  injectInto(pattern: RegExp, code: string): void {
    const script = `if (${pattern}.test(process.argv.join(' '))) { ${code} }`
    this.env.NODE_OPTIONS = `--require ${writeFile(join(this.home, 'fault.cjs'), script)}`
  }

  /** Each file in the home folder, with the time of its last change. */
  files(): string[] {
    return filesUnder(this.home).map((file) => `${file} ${statSync(file).mtimeMs}`)
  }

  async selftest(flags = AMPLE_TIME): Promise<Check[]> {
    const { status, stdout, stderr } = await this.reprise.cliWith(
      { env: this.env },
      'selftest',
      '--json',
      ...flags,
    )
    const { ok, checks } = JSON.parse(stdout)
    expect(checks.map(({ name }: Check) => name)).toEqual(NAMES)
    expect({ ok, stderr }).toEqual({ ok: checks.every((check: Check) => check.ok), stderr: '' })
    expect(status).toBe(ok ? 0 : 1)
    return checks
  }

  async traces() {
    const processes = (await processesOf(this.home)).map(({ argv }) => argv.join(' '))
    return { processes, files: filesUnder(this.temporary) }
  }
}

const NO_TRACES = { processes: [], files: [] }
const notPassed = (checks: Check[]): Check[] => checks.filter(({ ok }) => !ok)

const test = base.extend<{ user: User }>({ user: ({ reprise }, use) => use(new User(reprise)) })

/** Each writes its history at once, resets PATH, starts a daemon, and notes that it was read. */
const START_UP_FILES: Record<string, [string, string]> = {
  bash: [
    '.bashrc',
    `HISTFILE=~/.bash_history PROMPT_COMMAND='history -a' PATH=/usr/bin:/bin
     setsid -f sleep 600 </dev/null >/dev/null 2>&1; echo read >>"$NOTE"`,
  ],
  zsh: [
    '.zshrc',
    `HISTFILE=~/.zsh_history SAVEHIST=100 PATH=/usr/bin:/bin; setopt share_history
     setsid -f sleep 600 </dev/null >/dev/null 2>&1; echo read >>"$NOTE"`,
  ],
  fish: [
    '.config/fish/config.fish',
    `set -gx PATH /usr/bin /bin
     setsid -f sleep 600 </dev/null >/dev/null 2>&1; echo read >>"$NOTE"`,
  ],
}

for (const [shell, [file, text]] of Object.entries(START_UP_FILES)) {
  const tag = shell === 'bash' ? '' : ' @long'
  test(`the selftest passes with the user's ${shell}, and leaves no trace${tag}`, async ({
    user,
    machine,
    reprise,
  }) => {
    user.write(file, text)
    // fish fills this folder if it finds none.
    mkdirSync(join(user.home, '.local/share/fish/generated_completions'), { recursive: true })
    user.env.NOTE = join(machine.root, 'note')
    reprise.writeSettings({ shell })
    const before = user.files()
    const checks = await user.selftest()
    expect(notPassed(checks)).toEqual([])
    expect(checks[2].message).toContain(`/${shell} started, with your start-up files`)
    expect(textOf(user.env.NOTE)).toContain('read')
    expect(await user.traces()).toEqual(NO_TRACES)
    // fish makes this at its first start.
    expect(user.files().filter((line) => !line.includes('fish_variables'))).toEqual(before)
    expect(filesUnder(reprise.paths.home)).toEqual([reprise.paths.settingsFile])
  })
}

test('a shell that cannot be kept from its history gets a scratch home, and the selftest says so @long', async ({
  user,
}) => {
  user.env.SHELL = '/bin/dash'
  user.write('.profile', 'touch ~/was-read')
  const checks = await user.selftest()
  expect(notPassed(checks)).toEqual([])
  expect(checks[2].message).toContain('Your start-up files were not read')
  expect(existsSync(join(user.home, 'was-read'))).toBe(false)
})

test('the selftest passes when a start-up file changes folder @long', async ({ user, reprise }) => {
  user.write('.bashrc', 'cd /')
  reprise.writeSettings({ shell: 'bash' })
  expect(notPassed(await user.selftest())).toEqual([])
})

test('the selftest names a chosen shell that is not there @long', async ({ user, reprise }) => {
  reprise.writeSettings({ shell: '/opt/nope/zsh' })
  expect(notPassed(await user.selftest())[0]).toMatchObject({
    name: 'shell',
    message: expect.stringContaining('/opt/nope/zsh, the shell in your settings, was not found'),
  })
})

test('run in a pane, the selftest disturbs neither that host nor its agent @long', async ({
  user,
  reprise,
}) => {
  const hostPid = await reprise.start()
  const agent = await reprise.open(['claude'])
  const sessionId = await reprise.remember(agent, 'walrus')
  const { pid } = await reprise.pane(agent)
  const shell = await reprise.open()
  const words = ['env', `TMPDIR=${user.temporary}`, ...reprise.command, 'selftest', ...AMPLE_TIME]
  await reprise.enter(shell, `${words.map(quote).join(' ')}; echo "status $?"`)
  for (const name of NAMES) await reprise.untilText(shell, new RegExp(`^\\S+ +${name} `, 'm'))
  await reprise.untilText(shell, /status \d/)
  expect(await reprise.read(shell)).toMatch(/All 9 checks passed\.\nstatus 0/)

  const state = await reprise.state()
  expect(state.info.pid).toBe(hostPid)
  expect(Object.keys(state.panes).sort()).toEqual([agent, shell].sort())
  expect(state.panes[agent]).toMatchObject({ pid, sessionId, status: 'idle' })
  expect(state.panes[shell]).toMatchObject({ agent: null, cwd: reprise.machine.project })
  expect(JSON.stringify(await reprise.call('agents.list', {}))).not.toContain('stand-in')
  expect(filesHolding(reprise.paths.home, 'reprise-stand-in')).toEqual([])
  expect(filesUnder(user.temporary)).toEqual([])
  expect(await reprise.recall(agent)).toContain('remember walrus')
})

test("the selftest types nothing into a tmux session that the user's start-up file attaches to @long", async ({
  user,
  machine,
}) => {
  user.env.TMUX_TMPDIR = machine.root
  const options = { env: { ...machine.env, ...user.env } }
  const tmux = (...words: string[]) => runProgram(['tmux', ...words], options)
  expect(await tmux('new-session', '-d', '-s', 'main', 'cat')).toMatchObject({ status: 0 })
  user.write('.bashrc', '[ -n "$TMUX" ] || [ ! -t 0 ] || exec tmux new-session -A -s main')
  const before = await user.traces()
  expect((await user.selftest()).at(-1)).toMatchObject({ ok: true })
  const { status, stdout } = await tmux('capture-pane', '-p', '-t', 'main')
  expect({ status, screen: stdout.trim() }).toEqual({ status: 0, screen: '' })
  expect(await user.traces()).toEqual(before)
})

test('with --host, the selftest runs on the remote @long', async ({ reprise, remote }) => {
  await reprise.start()
  await new RemoteDriver(reprise, remote).add()
  // Only a selftest on this machine would fail.
  writeFile(join(reprise.machine.home, '.bashrc'), 'exit\n')
  const { ok, checks } = await reprise.json('selftest', '--host', 'box', ...AMPLE_TIME)
  expect({ ok, names: checks.map(({ name }: Check) => name) }).toEqual({ ok: true, names: NAMES })
  expect((await reprise.state()).panes).toEqual({})
})

for (const signal of ['SIGINT', 'SIGHUP', 'SIGKILL'] as const) {
  test(`a selftest that gets ${signal} while its agent runs leaves nothing behind @long`, async ({
    user,
    reprise,
  }) => {
    const [program, ...words] = reprise.command
    const env = { ...reprise.env, ...user.env }
    const command = spawn(program, [...words, 'selftest', ...AMPLE_TIME], { env, detached: true })
    const closed = once(command, 'close')
    const lines: string[] = []
    let runtime = ''
    for await (const line of createInterface(command.stdout)) {
      lines.push(line)
      if (!/^ok +typed-agent/.test(line)) continue
      const database = filesUnder(user.temporary).find((file) => file.endsWith('reprise.db'))
      runtime = statePaths({ REPRISE_HOME: join(String(database), '..') }).runtime
      expect(existsSync(runtime)).toBe(true)
      // To the whole group, as a terminal sends it.
      process.kill(-Number(command.pid), signal)
    }
    const [status] = await closed
    if (signal === 'SIGKILL') await expect.poll(() => user.traces()).toEqual(NO_TRACES)
    else {
      expect(status).toBe(1)
      expect(lines.join('\n')).toMatch(
        /- +stop +Not tried: the selftest was interrupted\.\nok +clean-up/,
      )
    }
    expect(await user.traces()).toEqual(NO_TRACES)
    expect(runtime && existsSync(runtime)).toBe(false)
  })
}

test('steps for which no time is left are not tried, and do not pass', async ({ user }) => {
  const checks = await user.selftest(['--timeout', '0'])
  expect(checks.filter(({ ok, tried }) => ok || tried).map(({ name }) => name)).toEqual([
    'clean-up',
  ])
  expect(checks[0].message).toContain('--timeout')
})

interface Fault {
  induce(user: User): void
  flags?: string[]
  fails: string
  cause: RegExp
  /** The checks that can then not be tried. */
  untried: string[]
}

const after = (name: string): string[] => NAMES.slice(NAMES.indexOf(name) + 1, -1)
const [HOST, RESUMED] = [/selftest-host/, /stand-in\.cjs --resume/]

const FAULTS: Record<string, Fault> = {
  'there is no temporary folder': {
    induce: (user) => Object.assign(user.env, { TMPDIR: join(user.temporary, 'missing') }),
    fails: 'host',
    cause: /No scratch folder could be made: ENOENT/,
    untried: after('host'),
  },
  'SQLite does not load': {
    induce: (user) =>
      user.injectInto(
        HOST,
        `process.dlopen = () => { throw Object.assign(new Error('GLIBC_9 not found'), { code: 'ERR_DLOPEN_FAILED' }) }`,
      ),
    fails: 'host',
    cause: /SQLite does not load on this system: GLIBC_9 not found/,
    untried: after('host'),
  },
  'a program gets no keys': {
    induce: (user) =>
      user.injectInto(
        /--echo/,
        `require('tty').ReadStream.prototype._read = () => {}; setInterval(() => {}, 1000)`,
      ),
    fails: 'pty',
    cause: /did not answer keys within 80 s.*Listening/,
    untried: [],
  },
  'a start-up file ends the shell': {
    induce: (user) => user.write('.bashrc', 'exit 3'),
    fails: 'shell',
    cause: /bash ended as it started/,
    untried: after('shell'),
  },
  'a start-up file asks a question': {
    induce: (user) => user.write('.bashrc', `[ ! -t 0 ] || read -p 'Update now? '`),
    // The usual time is enough here, since little comes before this check and nothing after it.
    flags: [],
    fails: 'shell',
    cause: /bash did not reach its prompt within 20 s.*Update now\?/,
    untried: after('shell'),
  },
  'cd is refused': {
    induce: (user) => user.write('.bashrc', 'cd() { echo restricted; }'),
    fails: 'folder',
    cause: /did not follow cd from .*café.*restricted/,
    untried: [],
  },
  'a start-up file drops the variable that the shims need': {
    induce: (user) => user.write('.bashrc', 'unset REPRISE_SHELL'),
    fails: 'typed-agent',
    cause: /started, but Reprise did not take it up/,
    untried: after('typed-agent'),
  },
  'curl swallows the hooks': {
    induce(user) {
      writeScript(join(user.home, 'bin/curl'), `cat >/dev/null; printf ' 200'`)
      user.write('.bashrc', 'PATH=~/bin:$PATH')
    },
    fails: 'hook',
    cause: /No hook brought the agent's session/,
    untried: after('hook'),
  },
  'the transcript goes with the kill': {
    induce: (user) =>
      user.injectInto(
        HOST,
        `const fs = require('fs'), folder = process.argv.at(-1) + '/sessions/'
         for (const name of fs.readdirSync(folder)) fs.rmSync(folder + name)`,
      ),
    fails: 'resume',
    cause: /came back as blocked \(session-missing\)/,
    untried: ['stop'],
  },
  'the resumed agent has lost its turn': {
    induce: (user) =>
      user.injectInto(
        RESUMED,
        `const fs = require('fs'), read = fs.readFileSync
         fs.readFileSync = (file, ...rest) => (/jsonl$/.test(file) ? '' : read(file, ...rest))`,
      ),
    fails: 'resume',
    cause: /came back without its earlier turn/,
    untried: ['stop'],
  },
  'the agent comes back in another folder': {
    induce: (user) => user.injectInto(RESUMED, `process.chdir('/')`),
    fails: 'resume',
    cause: /came back in \/, not .*inner folder/,
    untried: ['stop'],
  },
  'the stop gives the agent no time': {
    induce: (user) =>
      user.injectInto(
        HOST,
        `const { kill } = process; process.kill = (pid, signal) => kill(pid, signal === 'SIGTERM' ? 'SIGKILL' : signal)`,
      ),
    fails: 'stop',
    cause: /ended outright/,
    untried: [],
  },
  'the stop takes the bystander with it': {
    // The host's first signal ends the bystander too. That is the runner's newest child.
    induce: (user) =>
      user.injectInto(
        HOST,
        `const { kill, ppid } = process
         process.kill = (pid, signal) => {
           process.kill = kill
           const children = require('fs').readFileSync('/proc/' + ppid + '/task/' + ppid + '/children', 'utf8')
           kill(Number(children.trim().split(' ').at(-1)), 'SIGKILL')
           return kill(pid, signal)
         }`,
      ),
    fails: 'stop',
    cause: /ended a process that was in no pane/,
    untried: [],
  },
  'the scratch folder cannot be removed': {
    induce: (user) =>
      user.injectInto(
        /selftest-runner/,
        `const fs = require('fs'), remove = fs.rmSync
         fs.rmSync = (path, options) => { if (/reprise-selftest-/.test(path)) throw new Error('EBUSY: ' + path); remove(path, options) }`,
      ),
    fails: 'clean-up',
    cause: /EBUSY: .*reprise-selftest-/,
    untried: [],
  },
}

for (const [fault, { induce, flags, fails, cause, untried }] of Object.entries(FAULTS)) {
  test(`the selftest fails "${fails}" with the cause when ${fault} @long`, async ({ user }) => {
    induce(user)
    expect(notPassed(await user.selftest(flags))).toEqual([
      { name: fails, ok: false, tried: true, message: expect.stringMatching(cause) },
      ...untried.map((name) => ({
        name,
        ok: false,
        tried: false,
        message: expect.stringMatching(/^Not tried: /),
      })),
    ])
    const { processes, files } = await user.traces()
    expect(processes).toEqual([])
    expect(files.length > 0).toBe(fails === 'clean-up')
  })
}
