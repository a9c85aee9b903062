import * as z from 'zod'
import type { OneShot } from '../history-contract'
import { parseJson } from '../kit/files'
import { checkExtraArguments } from '../kit/one-shot'
import { parser, resume } from './arguments'

const LEAD_ELSEWHERE = `--backend --computer --environment --env --ephemeral
  --input-format --output-format --no-wait`.split(/\s+/)

const Result = z.object({ result: z.string(), agent_id: z.string(), conversation_id: z.string() })

export const oneShot: OneShot = {
  command(request) {
    const { prompt, extraArgs } = request
    checkExtraArguments(parser, extraArgs, ({ role, name }) => {
      return role === 'drop' || LEAD_ELSEWHERE.includes(name)
    })
    const parts = resume(request)
    const args = [...parts.args, ...extraArgs, '--output-format', 'json', '--prompt']
    return { ...parts, args, input: prompt }
  },
  // A failed turn prints no result, and exits with 1.
  read({ stdout }) {
    const answer = parseJson(stdout.slice(Math.max(0, stdout.search(/^\{/m))), Result)
    const id = answer?.conversation_id === 'default' ? answer.agent_id : answer?.conversation_id
    return { sessionId: id ?? null, text: answer?.result ?? '', error: null }
  },
}
