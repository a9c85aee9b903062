import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import { literally } from '../../../shared/text/patterns'
import type { AgentDescriptor, AgentEvent } from '../descriptor'
import { defineAgent } from '../kit/define-agent'
import { homeOf } from '../kit/environment'
import { unlessMissing } from '../kit/files'
import { fieldsOf } from '../kit/loose-json'
import { CUSTOM_SESSION_ID, type CustomAgent, ID_PLACE, programOf } from './definition'

/** What `reprise track` sends. A payload that is posted straight to the listener has none of these. */
const Report = z.object({
  id: z.string().optional(),
  status: z.enum(['working', 'waiting', 'idle']).default('idle'),
  payload: z.unknown().optional(),
})

function readEvent({ idField, transcript }: CustomAgent, body: unknown): AgentEvent | null {
  const report = Report.safeParse(fieldsOf(body).reprise ?? { payload: body }).data
  const inPayload = idField
    ?.split('.')
    .reduce((value, name) => fieldsOf(value)[name], report?.payload)
  const id = report?.id ?? (typeof inPayload === 'number' ? String(inPayload) : inPayload)
  if (!report || typeof id !== 'string' || !CUSTOM_SESSION_ID.test(id)) return null
  const { status } = report
  // With no transcript to tell by, it is never assumed that there was nothing to lose.
  return {
    session: { id, store: null },
    claim: 'reported',
    status,
    hadTurn: !transcript || status !== 'idle',
  }
}

export function customDescriptor(id: string, agent: CustomAgent): AgentDescriptor {
  const program = programOf(agent)
  const [fresh, template] = [
    agent.command.slice(program.length),
    agent.resume.slice(program.length),
  ]
  const filled = (session: string): string[] =>
    template.map((word) => word.replaceAll(ID_PLACE, () => session))
  const requestedSession = (args: string[]): string | null => {
    const at = template.findIndex((word) => word.includes(ID_PLACE))
    const pattern = template[at]?.split(ID_PLACE).map(literally).join('(.+)')
    const [, session = ''] = new RegExp(`^${pattern}$`).exec(args[at] ?? '') ?? []
    return CUSTOM_SESSION_ID.test(session) && isDeepStrictEqual(args, filled(session))
      ? session
      : null
  }
  const transcriptOf = (session: string, home: string, cwd = home): string =>
    resolve(
      cwd,
      (agent.transcript ?? '')
        .replace(/^~(?=[\\/])/, () => home)
        .replaceAll(ID_PLACE, () => session),
    )

  return defineAgent({
    id,
    name: agent.name ?? id,
    defaultCommand: [program[0] ?? '', ...agent.command.slice(1)],
    programWords: program,
    installHint: `the program in "customAgents.${id}.command"`,
    reportsByCommand: true,
    classify: (args) =>
      args.some((word) => /^(--help|-h|--version)$/.test(word)) ? 'other' : 'conversation',
    storeOf: ({ env, cwd }) =>
      agent.transcript ? dirname(transcriptOf('id', homeOf(env), cwd)) : homeOf(env),
    requestedSession,
    readEvent: (body) => readEvent(agent, body),
    async findSession(session, env, cwd) {
      if (!agent.transcript) return { kind: 'unchecked' }
      const path = transcriptOf(session.id, homeOf(env), cwd)
      try {
        const isThere = unlessMissing(() => statSync(path)) !== null
        return isThere
          ? { kind: 'found', session: { id: session.id, store: null }, title: null }
          : { kind: 'missing', searched: dirname(path) }
      } catch (error) {
        return { kind: 'unreadable', cause: messageOf(error) }
      }
    },
    resume({ args, session }) {
      // Nothing says which of its other arguments are settings, and which a prompt.
      const others = requestedSession(args)
        ? []
        : args.filter((word) => word.startsWith('-') && ![...fresh, ...template].includes(word))
      const dropped = others.map((word) => word.split('=')[0] ?? word)
      return {
        args: session ? filled(session.id) : fresh,
        env: {},
        ...(dropped.length > 0 && { dropped }),
      }
    },
  })
}
