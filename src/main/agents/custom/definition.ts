// How the settings describe an agent that is not built in.
import * as z from 'zod'
import { isAgentId } from '../../../shared/protocol/agents'
import { programName, SHELL_NAMES } from '../../platform/programs'
import { AGENTS } from '../registry'
import { commandSchema } from '../words'

export const ID_PLACE = '{id}'
/** Never a flag or a path, since it goes into a command and a file's name. */
export const CUSTOM_SESSION_ID = /^(?!.*\.\.)\w[\w.:@+=-]{0,199}$/
export const SESSION_ID_RULE =
  'up to 200 letters, digits and "_.:@+=-", starting with a letter or digit'

const INTERPRETERS = /^(env|node|bun|deno|npx|uvx?|ruby|perl|python[\d.]*)$/

/** The words that both commands start with, such as `python tool.py`. They identify the agent. */
export function programOf({ command, resume }: { command: string[]; resume: string[] }): string[] {
  const end = command.findIndex((word, at) => word !== resume[at])
  const shared = end < 0 ? command : command.slice(0, end)
  return isInterpreter(shared[0] ?? '') ? shared : shared.slice(0, 1)
}

function isInterpreter(word: string): boolean {
  return SHELL_NAMES.includes(programName(word)) || INTERPRETERS.test(programName(word))
}

const definition = z
  .strictObject({
    name: z.string().trim().min(1).max(60).optional(),
    command: commandSchema,
    resume: commandSchema,
    /** Where in a hook's JSON the id is, with dots between the names. */
    idField: z.string().min(1).optional(),
    /** A file or folder that exists while the session does. */
    transcript: z.string().includes(ID_PLACE, `must contain ${ID_PLACE}`).optional(),
  })
  .superRefine((agent, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message })
    const [first = '', ...rest] = programOf(agent)
    const builtIn = Object.values(AGENTS).find(
      ({ defaultCommand }) => defaultCommand[0] === programName(first),
    )
    if (/^\w+=/.test(agent.command[0] ?? '') || first === 'env')
      refuse('command', 'must start with its program; set variables in a launcher')
    else if (!agent.resume.slice(1).some((word) => word.includes(ID_PLACE)))
      refuse('resume', `must contain ${ID_PLACE}`)
    else if (!first || (isInterpreter(first) && rest.every((word) => word.startsWith('-'))))
      refuse('resume', 'must start with the same program as "command"')
    else if (builtIn)
      refuse('command', `starts ${builtIn.name}, which is built in; describe it under "launchers"`)
  })

export type CustomAgent = z.infer<typeof definition>

export const customAgentsSchema = z
  .record(z.string(), definition)
  .superRefine((agents, context) => {
    for (const id of Object.keys(agents)) {
      const message = isAgentId(id)
        ? 'is the name of a built-in agent'
        : 'must be up to 32 lower-case letters, digits and "-"'
      if (isAgentId(id) || !/^[a-z][a-z0-9-]{0,31}$/.test(id))
        context.addIssue({ code: 'custom', path: [id], message })
    }
  })
