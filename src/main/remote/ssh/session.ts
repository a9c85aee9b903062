// One ssh process, and its sign-in.
import { ShellSession } from '../shell/session'
import { ApprovalWatch } from './approval'
import { explainExit } from './failures'
import type { SshProgram } from './program'

export class SshSession extends ShellSession {
  /** Set while signing in. */
  approval: ApprovalWatch | null = null

  /** @param args everything but the command, ending with the destination */
  constructor({ file, env, options }: SshProgram, args: string[]) {
    super({
      name: 'ssh',
      file,
      env,
      // The login shell may be zsh, fish or csh, so it gets only what they all read alike.
      args: (script) => [...options, ...args, `exec /bin/sh -c '${script}'`],
      explainExit,
    })
    this.onErrorOutput = (text) => this.approval?.hear(text)
  }

  /** @param onWaiting gets ssh's words, each time they change, while it may be awaiting approval */
  async signIn(onWaiting: (words: string) => void): Promise<void> {
    this.approval = new ApprovalWatch((limitMs) => this.watchdog.start(limitMs), onWaiting)
    try {
      await this.reachShell()
    } finally {
      this.approval.reset()
      this.approval = null
    }
  }
}
