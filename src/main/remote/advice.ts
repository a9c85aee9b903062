// A host writes its advice for someone on its own machine, and does not know its name here. So
// each command that a remote advises is pointed at that remote as it arrives, whatever its version.
// Only the quoted command is looked at, and nothing is decided by it.
import { quoteForSh } from '../platform/programs'

/** The fields that hold a host's own words. Users' and agents' text is never under these names. */
const ADVICE_FIELDS = new Set([
  'message',
  'problem',
  'problems',
  'refusal',
  'refusals',
  'remark',
  'unprotected',
  'warnings',
])

/** Quoted as what an agent runs on that machine, or as a command under way. */
const NOT_FOR_THE_USER = new Set(['reprise track', 'reprise ask'])

/** Quoted as what that machine itself is to run when it boots. */
const AT_BOOT = 'reprise host start'

export function adviceFrom(host: string, text: string): string {
  return text.replace(/"((reprise|sudo) [^"\n]+)"/g, (quoted, command: string, program: string) => {
    if (program === 'sudo' || command === AT_BOOT) return `${quoted} on ${host}`
    if (NOT_FOR_THE_USER.has(command) || command.includes(' --host ')) return quoted
    return `"${command} --host ${quoteForSh(host)}"`
  })
}

/** A copy of a checked answer, pane or notice from `host`, with its advice pointed at `host`. */
export function withAdviceFrom<T>(host: string, value: T): T {
  const visit = (part: unknown, isAdvice: boolean): unknown => {
    if (typeof part === 'string') return isAdvice ? adviceFrom(host, part) : part
    if (Array.isArray(part)) return part.map((item) => visit(item, isAdvice))
    if (typeof part !== 'object' || part === null || part instanceof Uint8Array) return part
    return Object.fromEntries(
      Object.entries(part).map(([name, field]) => [
        name,
        visit(field, isAdvice || ADVICE_FIELDS.has(name)),
      ]),
    )
  }
  return visit(value, false) as T
}
