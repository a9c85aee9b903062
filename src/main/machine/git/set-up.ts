// A repository's set-up command and layout. The repository supplies the text, so the user must approve it first.

import { createHash } from 'node:crypto'
import { relative } from 'node:path'
import * as z from 'zod'
import type { LayoutPlan, TaskPlan } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { lastWords, runProgram } from '../../agents/kit/run-program'
import { writePrivateFile } from '../../base/files'
import { shellLine } from '../../platform/programs'
import { type Checkout, repositoryOf } from './git'
import { layoutIn, REPOSITORY_FILE, setUpIn } from './repository-file'

const SET_UP_LIMIT_MS = 30 * 60 * 1000

const approvals = z.object({ version: z.literal(1), approved: z.array(z.string()) })

export class SetUpCommands {
  constructor(private readonly file: string) {}

  of(checkout: Checkout): TaskPlan['setUp'] {
    const command = setUpIn(checkout.root)
    return command
      ? { command, approved: this.approved().includes(this.keyOf(checkout, command)) }
      : null
  }

  /** @param seen the command as the user saw and approved it */
  async run(checkout: Checkout, seen: string | undefined, cwd: string): Promise<void> {
    const setUp = this.of(checkout)
    if (!setUp) return
    const { command, approved } = setUp
    if (!approved && seen !== command)
      throw new HostError(
        'failed',
        `The set-up command in ${REPOSITORY_FILE} has not been approved: ${command}`,
      )
    this.approve(this.keyOf(checkout, command))
    // A bare repository has no files of its own to copy from.
    const own = repositoryOf(checkout)
    const repository = own === checkout.commonDir ? checkout.root : own
    const invocation = {
      program: shellLine(command),
      args: [],
      cwd,
      env: { ...checkout.git.env, PWD: cwd, REPRISE_REPOSITORY: repository },
    }
    const output = await runProgram(invocation, { signal: AbortSignal.timeout(SET_UP_LIMIT_MS) })
    if (output.status !== 0)
      throw new HostError(
        'failed',
        `The set-up command ended with status ${output.status}. ${lastWords(output)}`,
      )
  }

  /** @param seen the `digest` of the layout that the user has just approved */
  layoutOf(checkout: Checkout, seen?: string): LayoutPlan {
    const panes = layoutIn(checkout.root)
    // The same in each of its worktrees.
    const digest = this.keyOf(
      checkout,
      panes.map(({ agent, argv, cwd }) => [agent, argv, relative(checkout.root, cwd)]),
    )
    if (seen === digest) this.approve(digest)
    return { panes, digest, approved: this.approved().includes(digest) }
  }

  private approve(key: string): void {
    const approved = this.approved()
    if (!approved.includes(key))
      writePrivateFile(this.file, JSON.stringify({ version: 1, approved: [...approved, key] }))
  }

  private keyOf({ commonDir }: Checkout, command: string | unknown[]): string {
    return createHash('sha256')
      .update(JSON.stringify([commonDir, command]))
      .digest('hex')
  }

  private approved(): string[] {
    return parseJson(textOrEmpty(this.file), approvals)?.approved ?? []
  }
}
