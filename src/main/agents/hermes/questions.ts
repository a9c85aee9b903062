// What Hermes asks, from Reprise's plugin, and the dialogs in which its two interfaces ask.
import type { Screen } from '../input-contract'
import { isCommand, keysFor, lastChoices } from '../kit/dialog-rows'
import type { Meaning, TextFields } from '../kit/hook-reader'
import type { Fields } from '../kit/loose-json'
import { ask, paragraphs, readable, toRun } from '../kit/questions'
import type { Asking, Dialog } from '../question-contract'

/** The plugin of 0.1.0 sends none of these fields. */
export function asked(text: TextFields, { choices }: Fields): Meaning {
  const { key, command, description, question } = text
  if (command) return { question: ask({ ...toRun(command, description), key, canAnswer: true }) }
  if (!question) return {}
  const detail = paragraphs(question, readable(choices ?? undefined))
  return { question: ask({ summary: question, detail, key }) }
}

export function settled({ key }: TextFields): Meaning {
  return key ? { settles: key } : {}
}

const BOXES = [
  { isTui: false, top: /^\s*╭─+╮$/, side: '│', title: /Dangerous Command/ },
  { isTui: true, top: /^\s*╔═+╗/, side: '║', title: /approval required/ },
]
/** Follows the start of a command that the dialog has no room for. */
const ELISION = /^\s*… (\+\d+ more line|\(choose Show full|\(command truncated)/

/**
 * The rows inside the last box on the screen that has this edge. The classic interface prints a
 * command's line ends as they are, so a row of the box may lack either side.
 */
function insideBox(rows: string[], top: RegExp, side: string): string[] {
  const start = rows.findLastIndex((row) => top.test(row))
  const below = start < 0 ? [] : rows.slice(start + 1)
  const end = below.findLastIndex((row) => row.trimStart().startsWith(side))
  const sides = new RegExp(`^\\s*${side}|${side}[^${side}]*$`, 'g')
  return below.slice(0, end + 1).map((row) => row.replace(sides, '').trimEnd())
}

/** @param body the rows between the title's first and the choices. The title may wrap onto some. */
function showsCommand(command: string | null, body: string[], isTui: boolean): boolean {
  // The TUI sets the command in by one more column than its title.
  const rows = isTui ? body.slice(body.findIndex((row) => row.startsWith('  '))) : body
  const cut = rows.findIndex((row) => ELISION.test(row))
  return cut < 0
    ? isCommand(command, rows, 'whole')
    : isCommand(command, rows.slice(0, cut), 'start')
}

export function readDialog({ rows }: Screen): Dialog | null {
  for (const { isTui, top, side, title } of BOXES) {
    const [heading = '', ...inside] = insideBox(rows, top, side)
    // The TUI has a line of hints just below the choices.
    const hints = isTui ? inside.findLastIndex((row) => row.includes('↑/↓ select')) : inside.length
    const choices = title.test(heading) && lastChoices(inside.slice(0, hints))
    if (!choices) continue
    return {
      shows: ({ command }: Asking) => showsCommand(command, inside.slice(0, choices.top), isTui),
      keys: keysFor(choices, /^Allow once$/, /^Deny$/),
      // The TUI shows the newest question, and its backend gives the answer to the oldest.
      mixesUpQuestions: isTui,
    }
  }
  return null
}
