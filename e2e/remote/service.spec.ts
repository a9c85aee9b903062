// The boot service, under a real systemd user manager on a remote machine.
import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { isAlive, processTable } from '../support/processes'
import { BOTH_REMOTES, test as base, expect } from '../support/remote'
import { checkout, node22 } from '../support/reprise'
import { quote } from '../support/ssh/account'
import type { RemoteMachine } from '../support/ssh/remote-machine'
import { createUserManager, type UserManager } from '../support/ssh/user-manager'

const POLL = { intervals: [100] }
/** Each of these characters means something to a unit file or a shell. */
const AWKWARD = `it's "100%h" $HOME; é`

const test = base.extend<{ makeManager(remote: RemoteMachine): UserManager }>({
  // It names `makeRemote` so as to be taken down before the machines are.
  makeManager: async ({ makeRemote: _ }, use) => {
    const made: UserManager[] = []
    await use((remote) => {
      const manager = createUserManager(remote)
      made.push(manager)
      return manager
    })
    for (const manager of made) await manager.dispose()
  },
})

/** @returns the shell words that run a copy of the bundle, with no launcher */
function copyBundle(remote: RemoteMachine): string {
  const folder = join(remote.machine.home, AWKWARD)
  cpSync(join(checkout, 'out/host'), folder, { recursive: true })
  remote.own()
  return `${quote(node22)} ${quote(join(folder, 'reprise.cjs'))}`
}

/** A launcher like the installer's. @returns the shell word that runs it */
function writeLauncher(remote: RemoteMachine): string {
  const folder = join(remote.machine.home, '.local/share/reprise')
  const launcher = join(folder, 'reprise')
  const script = `#!/bin/sh
    export REPRISE_HOME="$HOME/state-$(hostname)" REPRISE_REMOTE=1 REPRISE_LAUNCHER=${quote(launcher)}
    exec ${copyBundle(remote)} "$@"`
  mkdirSync(folder, { recursive: true })
  writeFileSync(launcher, script, { mode: 0o755 })
  remote.own()
  return quote(launcher)
}

/** @returns a function that runs a verb over ssh, which must succeed, and parses its answer */
function overSsh(remote: RemoteMachine, reprise: string) {
  return async (words: string) => {
    const args = [...remote.sshArgs, remote.destination, `${reprise} --json ${words}`]
    const { stdout } = await promisify(execFile)('ssh', args, { env: { PATH: process.env.PATH } })
    return JSON.parse(stdout)
  }
}

const unitFolder = ({ machine }: RemoteMachine) => join(machine.home, '.config/systemd/user')

function unitsOf(remote: RemoteMachine): string[] {
  return readdirSync(unitFolder(remote)).filter((name) => name.endsWith('.service'))
}

test('a reboot resumes Claude Code with no client, and a stop lets its turn finish @long @privileged', async ({
  remote,
  makeManager,
}) => {
  const manager = makeManager(remote)
  await manager.start()
  manager.linger()
  const reprise = overSsh(remote, writeLauncher(remote))
  expect(await reprise('host install')).toEqual({
    command: false,
    service: 'installed',
    warnings: [],
  })
  const [unit] = unitsOf(remote)
  const { pid } = await reprise('host start')
  expect(await manager.systemctl(`show --value -p MainPID ${unit}`)).toBe(`${pid}`)

  const { id } = await reprise(`pane new --cwd ${remote.machine.project} -- claude`)
  const prompt = async (text: string, answer: string) => {
    await reprise(`pane wait ${id} --status idle`)
    await reprise(`pane wait ${id} --text ❯`)
    await reprise(`pane send ${id} '${text}' --enter`)
    await reprise(`pane wait ${id} --text '${answer}'`)
    await reprise(`pane wait ${id} --status idle`)
  }
  await prompt('remember quince', 'noted quince')
  const [{ sessionId }] = await reprise('pane list')
  const saved = `grep -rq 'noted quince' .claude/projects`
  await expect.poll(async () => (await remote.run(saved)).status, POLL).toBe(0)

  await remote.powerOff()
  await manager.start()
  // sshd is still down, so nothing but the service can have started the agent.
  const commandLines = async () => (await remote.run(`ps -ww -u ${remote.uid} -o args`)).stdout
  await expect.poll(commandLines, POLL).toMatch(new RegExp(`claude.*--resume.${sessionId}`))
  await remote.powerOn()
  expect(await reprise('report')).toMatchObject({ cause: 'reboot' })
  await prompt('recall now', 'recalled now')
  expect(remote.machine.model.conversationFor('recall now')).toContain('remember quince')

  const answer = remote.machine.model.hold('remember slowly')
  await reprise(`pane send ${id} 'remember slowly' --enter`)
  await answer.requested
  await manager.systemctl(`stop --no-block ${unit}`)
  await expect.poll(() => manager.systemctl(`is-active ${unit}`), POLL).toBe('deactivating')
  await expect(reprise('pane new')).rejects.toThrow('stopping')
  answer.release()
  await expect.poll(() => manager.systemctl(`is-active ${unit}`), POLL).toBe('inactive')
  expect((await remote.run(`grep -rq 'noted slowly' .claude/projects`)).status).toBe(0)
})

test('it restarts a crashed host, but not a stopped one, and gives way to another @long @privileged', async ({
  remote,
  makeManager,
}) => {
  const manager = makeManager(remote)
  await manager.start()
  const state = join(remote.machine.home, `state \\ ${AWKWARD}`)
  const reprise = overSsh(remote, `REPRISE_HOME=${quote(state)} ${copyBundle(remote)}`)
  const { warnings } = await reprise('host install')
  expect(warnings).toEqual([expect.stringMatching(/reboot.*"sudo loginctl enable-linger dev"/)])
  const [unit = ''] = unitsOf(remote)
  const property = (name: string) => manager.systemctl(`show --value -p ${name} ${unit}`)
  const verify = `systemd-analyze --user verify ${join(unitFolder(remote), unit)}`
  expect(await remote.run(`XDG_RUNTIME_DIR=$(mktemp -d) ${verify}`)).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  })

  await test.step('without linger, a detached host is safer, and the unit leaves it be', async () => {
    const { pid } = await reprise('host start')
    expect(await property('MainPID')).toBe('0')
    await manager.systemctl(`start ${unit}`)
    await expect.poll(() => property('ActiveState'), POLL).toBe('inactive')
    expect([await property('Result'), await property('NRestarts')]).toEqual(['success', '0'])
    expect(await reprise('host status')).toMatchObject({ pid })
    await reprise('host stop')
  })

  await test.step('a host that a login started through the unit warns of logout', async () => {
    await manager.systemctl(`start ${unit}`)
    expect((await reprise('host install')).warnings).toContainEqual(
      expect.stringMatching(/last login ends.*enable-linger/),
    )
  })

  await test.step('a restart stays under the service, and a crash is mended', async () => {
    manager.linger()
    await reprise('host start')
    const { pid } = await reprise('host restart')
    expect(await property('MainPID')).toBe(`${pid}`)
    expect(await processTable.variable(pid, 'REPRISE_HOME')).toBe(state)
    process.kill(pid, 'SIGKILL')
    await expect.poll(() => property('MainPID'), POLL).not.toMatch(new RegExp(`^(0|${pid})$`))
    await reprise('host start')
    await reprise('host stop')
    await expect.poll(() => property('ActiveState'), POLL).toBe('inactive')
  })

  await test.step('removing the service leaves its host running', async () => {
    const { pid } = await reprise('host start')
    expect(await reprise('host uninstall')).toMatchObject({
      service: 'absent',
      warnings: [expect.stringContaining('"reprise host install"')],
    })
    expect(unitsOf(remote)).toEqual([])
    expect(await isAlive(pid)).toBe(true)
    expect(await property('KillMode')).toBe('mixed')
  })
})

test('machines that share a home each have their own service @privileged', async ({
  remote,
  makeRemote,
  makeManager,
}) => {
  const other = await makeRemote({ home: remote.machine.home, hostname: 'other' })
  const launcher = writeLauncher(remote)
  const [here, there] = [overSsh(remote, launcher), overSsh(other, launcher)]
  await makeManager(remote).start()
  await here('host install')
  const [unit] = unitsOf(remote)

  const otherManager = makeManager(other)
  await otherManager.start()
  expect(await otherManager.systemctl(`status ${unit}`)).toMatch(/ConditionHost=\w+ was not met/)
  await there('host install')
  expect(unitsOf(remote)).toHaveLength(2)
  await there('host uninstall')
  expect(unitsOf(remote)).toEqual([unit])
  expect(readdirSync(join(unitFolder(remote), 'default.target.wants'))).toEqual([unit])
})

for (const where of BOTH_REMOTES) {
  test(`with no service manager it says so, and the command replaces no other program${where}`, async ({
    remote,
  }) => {
    const reprise = `REPRISE_HOME=${quote(join(remote.machine.home, 'state'))} ${copyBundle(remote)}`
    const command = join(remote.machine.home, '.local/bin/reprise')
    await remote.run(`mkdir -p .local/bin; echo theirs > ${command}`)
    const refused = await remote.run(`${reprise} host install --command`)
    expect(refused.status).toBe(1)
    expect(refused.stderr).toContain(`${command} is another program`)
    expect(refused.stderr).toContain('Could not install the boot service')
    await remote.run(`${reprise} host uninstall --command`)
    expect(readFileSync(command, 'utf8')).toBe('theirs\n')

    await remote.run(`rm ${command}; ${reprise} host install --command`)
    const setup = async () =>
      JSON.parse((await remote.run(`${command} host uninstall --json`)).stdout)
    const noManager = expect.stringContaining('@reboot')
    expect(await setup()).toEqual({
      command: true,
      service: 'unsupported',
      warnings: [noManager, expect.stringContaining('is not on your PATH')],
    })
    await remote.run(`echo 'PATH=$HOME/.local/bin:$PATH' >> .profile`)
    expect((await setup()).warnings).toEqual([noManager])
    await remote.run(`${command} host uninstall --command`)
    expect(existsSync(command)).toBe(false)
  })
}
