// A machine with a user who is not root, no checkout, and system folders that take changes privately.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, mergeTests } from '@playwright/test'
import { DRIVERS } from '../support/agent-driver'
import { test as withRemotes } from '../support/remote'
import { checkout, runProgram } from '../support/reprise'
import type { CliResult } from '../support/run-program'
import { quote } from '../support/ssh/account'
import type { RemoteMachine } from '../support/ssh/remote-machine'
import { SYSTEM_ENV } from '../support/ssh/system'
import { test as withDisplay } from '../support/window'

export const installs = process.env.REPRISE_INSTALLS as string

export class Laptop {
  /** Goes in front of the user's PATH. */
  path = '/nowhere'
  private turns = 0
  /** Keeps the user namespace in which no further one can be made. */
  private holder: ChildProcess | null = null

  constructor(
    readonly own: RemoteMachine,
    private readonly display: string,
  ) {}

  async setUp(): Promise<void> {
    const layers = join(this.own.machine.root, 'layers')
    mkdirSync(layers)
    await this.asRoot(`
      mount -t tmpfs layers ${layers}
      for folder in /opt /usr /var/lib/dpkg; do
        mkdir -p ${layers}$folder/upper ${layers}$folder/work
        mount -t overlay -o lowerdir=$folder,upperdir=${layers}$folder/upper,workdir=${layers}$folder/work overlay $folder
      done
      # It names accounts that this machine lacks.
      : > /var/lib/dpkg/statoverride
      [ ! -e ${quote(checkout)} ] || mount -t tmpfs gone ${quote(checkout)}`)
  }

  async asRoot(script: string): Promise<void> {
    const words = [...this.own.system.asSystem, 'sh', '-ec', script]
    const { status, stderr } = await runProgram(words, { env: SYSTEM_ENV })
    expect(status, stderr).toBe(0)
  }

  /**
   * From now on the user is in a user namespace with every id mapped to itself, and a limit of no
   * more below it. That limit is the namespace's own, so the real machine's stays as it is.
   */
  async refuseUserNamespaces(): Promise<void> {
    const holder = spawn('unshare', ['--user', 'sh', '-c', 'echo && exec cat'], { env: SYSTEM_ENV })
    this.holder = holder
    await once(holder.stdout, 'data')
    expect(readlinkSync(`/proc/${holder.pid}/ns/user`)).not.toBe(readlinkSync('/proc/self/ns/user'))
    for (const map of ['uid_map', 'gid_map'])
      writeFileSync(`/proc/${holder.pid}/${map}`, '0 0 4294967295')
    await this.asRoot(
      `nsenter --target=${holder.pid} --user sh -c 'echo 0 >/proc/sys/user/max_user_namespaces'`,
    )
    await this.sh('! unshare --user true')
  }

  dispose(): void {
    this.holder?.stdin?.end()
  }

  private run(script: string): Promise<CliResult> {
    if (!this.holder) return this.own.run(script)
    const { uid, system, machine } = this.own
    const enter = [
      'nsenter',
      `--target=${this.holder.pid}`,
      '--user',
      `--setuid=${uid}`,
      `--setgid=${uid}`,
    ]
    this.own.own()
    const words = [...system.asSystem, ...enter, 'sh', '-c', `cd\n${script}`]
    return runProgram(words, { env: machine.env })
  }

  async sh(script: string): Promise<string> {
    const variables = `export DISPLAY=${this.display} REPRISE_CACHE=${installs}/cache PATH=${this.path}:$PATH`
    const { status, stdout, stderr } = await this.run(`set -e\n${variables}\ncd project\n${script}`)
    expect(status, `${script}\n${stderr}`).toBe(0)
    return stdout
  }

  async json(words: string) {
    return JSON.parse(await this.sh(`reprise --json ${words}`))
  }

  async pane(name: string) {
    return (await this.json('pane list')).find((pane: { name: string }) => pane.name === name)
  }

  /** Through the X server, as a keyboard would, so that the window has to work. */
  async typeInWindow(text: string): Promise<void> {
    const window = await this.sh(`xdotool search --sync --limit 1 --name '. Reprise$'`)
    await this.sh(
      `xdotool mousemove --window ${window.trim()} 700 500 click 1 windowfocus --sync ${window.trim()} type ${quote(text)}`,
    )
  }

  async say(pane: string, text: string, answer: string): Promise<void> {
    await this.sh(`
      reprise pane wait ${pane} --status idle
      reprise pane send ${pane} ${quote(text)} --enter
      reprise pane wait ${pane} --text ${quote(answer)}
      reprise pane wait ${pane} --status idle`)
    await expect.poll(async () => (await this.pane(pane)).readiness).toMatchObject({ ready: true })
  }

  /** @returns the conversation that reached the model */
  async recall(pane: string, model = this.own.machine.model): Promise<string> {
    const turn = `turn${++this.turns}x`
    await this.say(pane, `recall ${turn}`, `recalled ${turn}`)
    return model.conversationFor(`recall ${turn}`)
  }

  async reboot(): Promise<void> {
    await this.own.powerOff()
    await this.sh('reprise')
  }

  async expectAgentsToWork(word: string): Promise<void> {
    for (const agent of ['hermes', 'claude', 'codex']) {
      const words = [...DRIVERS[agent].oneTurn, `remember ${word}`].map(quote).join(' ')
      expect(await this.sh(words)).toContain(`noted ${word}`)
    }
  }
}

export const test = mergeTests(withRemotes, withDisplay).extend<{ laptop: Laptop }>({
  laptop: async ({ makeRemote, display }, use) => {
    const laptop = new Laptop(await makeRemote(), display as string)
    await laptop.setUp()
    await use(laptop)
    laptop.dispose()
  },
})

export { expect }
