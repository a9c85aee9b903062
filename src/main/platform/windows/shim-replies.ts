// Tells cmd and PowerShell how to start a typed agent. Both read a program's output in the console's
// code page, so a reply is all ASCII.
import type { Environment, ProgramStart } from '../contract/programs'
import { quoteForProgram } from './quote'

const NOT_ASCII = /[^ -~]/g

/** What the shell must set. An empty value removes a variable. */
function changes(wanted: Environment, env: Environment): Environment {
  const changed = Object.entries(wanted).filter(([name, value]) => env[name] !== value)
  return { ...Object.fromEntries(changed), REPRISE_SHELL: '' }
}

/** JSON: the program, and the variables to set, with its arguments in `REPRISE_RUN`. */
export function replyForPowerShell(start: ProgramStart, env: Environment): string {
  // An empty variable would be left as `%REPRISE_RUN%`.
  const REPRISE_RUN = `${start.args.map(quoteForProgram).join(' ')} `
  const variables = { ...changes(start.env, env), REPRISE_RUN }
  return JSON.stringify({ file: start.file, variables }).replace(
    NOT_ASCII,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/**
 * A batch file that sets the variables, with the command in `REPRISE_RUN`. A character beyond ASCII
 * is part of a path that the shell has in a variable, and is cut from there. Throws if it is not.
 */
export function replyForCmd(line: string, wanted: Environment, env: Environment): string {
  const { PATH, ...others } = changes(wanted, env)
  const sources = Object.entries(env).filter(([name]) => /^\w+$/.test(name) && !(name in others))
  const borrow = (unit: string): string => {
    const [name, value] = sources.find(([, text]) => text.includes(unit)) ?? []
    if (!value || /[\r\n]/.test(unit))
      throw new Error(`cmd cannot be given ${JSON.stringify(unit)}.`)
    return `%${name}:~${value.indexOf(unit)},1%`
  }
  const spell = (text: string): string =>
    text
      .replace(/[&|<>^()"]/g, '^$&')
      .replaceAll('%', '%%')
      .replace(NOT_ASCII, borrow)
  // PATH comes last, since the others may borrow from it.
  return Object.entries({ ...others, REPRISE_RUN: line, ...(PATH && { PATH }) })
    .map(([name, value]) => `@set ${name}=${spell(value)}\r\n`)
    .join('')
}
