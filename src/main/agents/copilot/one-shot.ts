import * as z from 'zod'
import type { OneShot } from '../history-contract'
import { parseJson } from '../kit/files'
import { checkExtraArguments, checkPrompt } from '../kit/one-shot'
import { parser } from './arguments'
import { rules } from './rules'

const REFUSED = `--config-dir --continue --interactive --new-session-id --output-format --resume
  --session-id --worktree -C`.split(/\s+/)
const LEAVING_COMMANDS = ['clear', 'fork', 'new', 'resume']

const Line = z.object({
  type: z.string(),
  agentId: z.string().optional(),
  sessionId: z.string().optional(),
  exitCode: z.number().optional(),
  data: z.object({ content: z.string().optional(), message: z.string().optional() }).optional(),
})

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(parser, extraArgs, ({ name }) => REFUSED.includes(name))
    checkPrompt(prompt, 'Copilot', LEAVING_COMMANDS)
    const parts = rules.resume(request)
    return { ...parts, args: [...parts.args, ...extraArgs, '--output-format=json'], input: prompt }
  },
  read({ stdout }) {
    const lines = stdout.split('\n').flatMap((line) => parseJson(line, Line) ?? [])
    const own = lines.filter(({ agentId }) => !agentId)
    const result = own.findLast(({ type }) => type === 'result')
    const answer = own.findLast(({ type, data }) => type === 'assistant.message' && data?.content)
    const failure = own.findLast(({ type }) => type === 'session.error')
    return {
      sessionId: result?.sessionId ?? null,
      text: answer?.data?.content ?? '',
      error: result?.exitCode === 0 && answer ? null : (failure?.data?.message ?? null),
    }
  },
}
