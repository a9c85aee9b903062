// Real agents that ask before they run a command.
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { Question } from '../../src/shared/protocol/pane'
import { DRIVERS } from './agent-driver'
import type { Machine } from './machine'
import type { Reprise } from './reprise'

/** The agents, and interfaces, whose questions can be answered from outside their panes. */
export const ANSWERABLE: Record<string, string[]> = {
  claude: ['claude', '--permission-mode', 'manual'],
  codex: ['codex'],
  'hermes --tui': ['hermes', '--tui'],
  'hermes --cli': ['hermes', '--cli'],
}

export class Asker {
  private asked = 0
  private readonly agent: string

  private constructor(
    private readonly reprise: Reprise,
    private readonly machine: Machine,
    readonly pane: string,
    name: string,
  ) {
    ;[this.agent] = ANSWERABLE[name]
  }

  /** @param machine that of `host`, where one is named */
  static async open(reprise: Reprise, name: string, machine = reprise.machine, host?: string) {
    // Hermes would deny by itself after a minute.
    machine.hermesProfile('default', { approvals: { mode: 'manual', timeout: 600 } })
    const on = host ? ['--host', host] : []
    if (name.startsWith('hermes')) await reprise.json('hooks', 'install', 'hermes', ...on)
    const pane = await reprise.open(ANSWERABLE[name], { host, cwd: machine.project })
    if (name === 'hermes --cli') await reprise.untilText(pane, /❯/)
    else await reprise.untilReady(pane)
    return new Asker(reprise, machine, pane, name)
  }

  /** Has the model make these calls in a new turn. @returns the first question */
  async askFor(...calls: [tool: string, input: object][]): Promise<Question> {
    const prompt = `task number ${++this.asked}.`
    this.machine.model.callTools(prompt, calls)
    await this.reprise.untilStatus(this.pane, 'idle')
    await this.reprise.enter(this.pane, prompt)
    return this.question()
  }

  askToRun(...commands: string[]): Promise<Question> {
    const { tool, input } = DRIVERS[this.agent].shell
    return this.askFor(...commands.map((command): [string, object] => [tool, input(command)]))
  }

  async question(fields: Record<string, unknown> = {}): Promise<Question> {
    const question = { summary: expect.not.stringContaining('is asking'), ...fields }
    return (await this.reprise.until(this.pane, { status: 'waiting', question }))
      .question as Question
  }

  answer({ id }: Pick<Question, 'id'>, answer: 'allow' | 'deny') {
    return this.reprise.call('pane.answer', { pane: this.pane, questionId: id, answer })
  }

  /** Of several open questions, the one whose dialog is drawn. */
  async onShow(): Promise<Question> {
    const isDrawn = async () => {
      const { command } = await this.question()
      const screen = await this.reprise.read(this.pane)
      return new RegExp(`(╌\n| \\$) ${command}\\s+[╌›]`).test(screen)
    }
    await expect.poll(isDrawn).toBe(true)
    return this.question()
  }

  write(file: string): void {
    writeFileSync(join(this.machine.project, file), '')
  }

  remove(file: string): void {
    rmSync(join(this.machine.project, file))
  }

  has(file: string): boolean {
    return existsSync(join(this.machine.project, file))
  }
}
