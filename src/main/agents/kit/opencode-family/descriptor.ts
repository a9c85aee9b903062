import type { AgentDefinition } from '../define-agent'
import { sqliteKeeping } from '../sqlite-keeping'
import { commandsOf } from './commands'
import { readEvent } from './events'
import { historyOf } from './history'
import { attach, hooksSilenced } from './hooks'
import { readInput } from './input'
import { rowStoreOf } from './keeping'
import type { Member } from './member'
import { movingOf } from './moving'
import { oneShotOf } from './one-shot'
import { findSession, storeOf } from './store'
import { countTokens } from './tokens'

type Family = Omit<AgentDefinition, 'id' | 'packages' | 'installHint'> &
  Required<Pick<AgentDefinition, 'findSession' | 'keeping'>>

/** The keys of the model providers that the whole family reads. */
export const PROVIDER_KEYS: string[] = `ANTHROPIC_API_KEY AWS_BEARER_TOKEN_BEDROCK GEMINI_API_KEY
  GOOGLE_GENERATIVE_AI_API_KEY OPENAI_API_KEY OPENCODE_API_KEY OPENROUTER_API_KEY`.split(/\s+/)

/** The part of a descriptor that follows from being OpenCode, or a fork of it. */
export function openCodeFamily(member: Member): Family {
  const commands = commandsOf(member)
  return {
    name: member.name,
    ...commands,
    isDeafUntilHook: true,
    history: historyOf(member),
    keeping: sqliteKeeping(rowStoreOf(member)),
    moving: movingOf(member),
    oneShot: oneShotOf(member, commands),
    countTokens: (session) => countTokens(member, session),
    storeOf: (invocation) => storeOf(member, invocation),
    hooksSilenced: (invocation) => hooksSilenced(member, invocation),
    attach: (request) => attach(member, request),
    readInput,
    enterGapMs: 50,
    withPrompt: (args, prompt) => [...args, `--prompt=${prompt}`],
    readEvent: (payload) => readEvent(member, payload),
    findSession: (session, env, cwd) => findSession(member, session, env, cwd),
  }
}
