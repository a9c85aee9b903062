// A repository's set-up command. The repository supplies the text, so the user must approve it first.
import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { type ParseError, parse } from 'jsonc-parser'
import * as z from 'zod'
import type { TaskPlan } from '../../../shared/protocol/git'
import { HostError } from '../../../shared/protocol/messages'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { lastWords, runProgram } from '../../agents/kit/run-program'
import { readIfPresent, writePrivateFile } from '../../base/files'
import { decodeText } from '../../base/text'
import { shellLine } from '../../platform/programs'
import { type Checkout, repositoryOf } from './git'

const FILE = '.reprise.json'
const SET_UP_LIMIT_MS = 30 * 60 * 1000

const repositorySettings = z.looseObject({ setup: z.string().trim().min(1).max(4000).optional() })
const approvals = z.object({ version: z.literal(1), approved: z.array(z.string()) })

function commandIn(root: string): string | undefined {
  const file = join(root, FILE)
  const errors: ParseError[] = []
  const text = decodeText(readIfPresent(file) ?? Buffer.alloc(0))
  const read = repositorySettings.safeParse(
    parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {},
  )
  if (read.success && errors.length === 0) return read.data.setup
  throw new HostError('invalid', `${file} must look like {"setup": "npm ci"}.`)
}

export class SetUpCommands {
  constructor(private readonly file: string) {}

  of(checkout: Checkout): TaskPlan['setUp'] {
    const command = commandIn(checkout.root)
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
        `The set-up command in ${FILE} has not been approved: ${command}`,
      )
    if (!approved)
      writePrivateFile(
        this.file,
        JSON.stringify({
          version: 1,
          approved: [...this.approved(), this.keyOf(checkout, command)],
        }),
      )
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

  private keyOf({ commonDir }: Checkout, command: string): string {
    return createHash('sha256')
      .update(JSON.stringify([commonDir, command]))
      .digest('hex')
  }

  private approved(): string[] {
    return parseJson(textOrEmpty(this.file), approvals)?.approved ?? []
  }
}
