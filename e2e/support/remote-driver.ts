// A test remote, as the local host's clients see it.
import { expect } from '@playwright/test'
import type { RemoteInfo } from '../../src/shared/protocol/remote'
import type { Reprise } from './reprise'
import type { RemoteMachine } from './ssh/remote-machine'

export class RemoteDriver {
  constructor(
    private readonly reprise: Reprise,
    readonly remote: RemoteMachine,
    readonly name = 'box',
  ) {}

  add(...sshArgs: string[]) {
    const { destination } = this.remote
    return this.reprise.json(
      'remote',
      'add',
      this.name,
      destination,
      '--',
      ...this.remote.sshArgs,
      ...sshArgs,
    )
  }

  open(argv?: string[], agent?: string): Promise<string> {
    return this.reprise.open(argv, { host: this.name, cwd: this.remote.machine.project, agent })
  }

  recall(pane: string): Promise<string> {
    return this.reprise.recall(pane, this.remote.machine.model)
  }

  async info(): Promise<RemoteInfo> {
    return (await this.reprise.state()).remotes.find(({ name }) => name === this.name) as RemoteInfo
  }

  async until(fields: Record<string, unknown>): Promise<void> {
    await expect.poll(() => this.info(), { intervals: [50] }).toMatchObject(fields)
  }

  /** The installed `reprise` command, run on the remote itself. */
  async there(words: string) {
    const { status, stdout, stderr } = await this.remote.run(
      `~/.local/share/reprise/reprise --json ${words}`,
    )
    expect(status, `${words}: ${stderr}`).toBe(0)
    return JSON.parse(stdout)
  }

  async wipeState(): Promise<void> {
    expect((await this.remote.run('rm -r ~/.local/state/reprise')).status).toBe(0)
  }
}
