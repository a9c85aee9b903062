// The descriptor's rules about arguments, for an agent whose resume is its settings plus one flag.

import type { AgentDescriptor, CommandParts, ResumeRequest } from '../descriptor'
import { type ArgumentParser, type Flag, findFlag, hasOtherFlag, settingsOf } from './arguments'
import { pathRules } from './path-flags'
import type { Place, StoreVariables } from './store-location'

export interface CommandShape {
  parser: ArgumentParser
  /** What a session's id looks like. It must not match anything that could read as a flag. */
  sessionId: RegExp
  /** The main spelling of the flag that takes the id. */
  resumeFlag: string
  /** The flag takes its value only as `--flag=ID`. */
  joinsId?: boolean
  /** The flag that turns a resume into a fork. */
  forkFlag?: string
  /** With any of these flags, the agent opens a session other than the one named. */
  leadElsewhere?: string[]
  /** The subcommand that opens a conversation, for an agent that has one. */
  chatCommand?: string
  isBypass?(flag: Flag): boolean
  /** The variables that lead the agent to this store. */
  storeVariables?(store: string, place: Place): StoreVariables
}

export type CommandRules = Pick<
  AgentDescriptor,
  'classify' | 'requestedSession' | 'bypassFlag' | 'resume' | 'fork' | 'pathsIn' | 'withoutPaths'
>

export function commandRules(shape: CommandShape): CommandRules {
  const { parser, sessionId, resumeFlag, forkFlag, chatCommand, leadElsewhere = [] } = shape
  const isBypass = (flag: Flag): boolean => shape.isBypass?.(flag) ?? false
  const naming = (id: string): string[] =>
    shape.joinsId ? [`${resumeFlag}=${id}`] : [resumeFlag, id]
  const resume = (request: ResumeRequest): CommandParts => {
    const { args, session, keepBypass } = request
    const settings = settingsOf(parser.parse(args), (flag) => !keepBypass && isBypass(flag))
    return {
      ...settings,
      env: {},
      ...(session?.store && shape.storeVariables?.(session.store, request)),
      args: [
        ...(chatCommand ? [chatCommand] : []),
        ...settings.args,
        ...(session ? naming(session.id) : []),
      ],
    }
  }
  return {
    ...pathRules(parser),
    classify(args) {
      const parsed = parser.parse(args)
      const isChat = parsed.subcommand === null || parsed.subcommand === chatCommand
      return isChat && !hasOtherFlag(parsed) ? 'conversation' : 'other'
    },
    requestedSession(args) {
      const parsed = parser.parse(args)
      const id = findFlag(parsed, resumeFlag)?.values[0] ?? ''
      return sessionId.test(id) && !findFlag(parsed, ...leadElsewhere) ? id : null
    },
    bypassFlag: (args) => parser.parse(args).flags.find(isBypass)?.words.join(' ') ?? null,
    resume,
    ...(forkFlag && {
      fork(request) {
        const parts = resume(request)
        return { ...parts, args: [...parts.args, forkFlag] }
      },
    }),
  }
}
