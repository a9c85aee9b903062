// What Claude Code asks, from its hooks, and the dialog in which it asks.
import type { Screen } from '../input-contract'
import { fileName, isCommand, keysFor, lastChoices, squashed } from '../kit/dialog-rows'
import type { EventRule } from '../kit/hook-reader'
import { type Fields, fieldsOf, listOf, stringOf } from '../kit/loose-json'
import {
  ask,
  changeBetween,
  keyOf,
  paragraphs,
  type QuestionParts,
  readable,
  toUse,
} from '../kit/questions'
import type { Asking, Dialog } from '../question-contract'

const SHELL_TOOLS = ['Bash', 'PowerShell']
/** Their dialogs offer more than yes and no. */
const CHOICE_TOOLS = ['AskUserQuestion', 'ExitPlanMode', 'EnterPlanMode']
const CUE_LENGTH = 30

function toChoose(questions: Fields[]): QuestionParts {
  const option = ({ label, description }: Fields): string =>
    `- ${[label, description].filter(stringOf).join(': ')}`
  const written = questions.map(({ question, options }) =>
    [stringOf(question), ...listOf(options).map(option)].join('\n'),
  )
  const summary = stringOf(questions[0]?.question) ?? 'Choose an answer'
  return { summary, detail: paragraphs(...written) }
}

function toChange(tool: string, file: string, input: Fields): QuestionParts {
  const { content, old_string, new_string, replace_all } = input
  if (tool === 'Write') {
    const change = changeBetween('', stringOf(content)?.replace(/\r?\n$/, '') ?? '')
    return { summary: `Write ${fileName(file)}`, file, change, detail: 'This is the whole file.' }
  }
  const change = changeBetween(stringOf(old_string) ?? '', stringOf(new_string) ?? '')
  const detail = replace_all ? 'Every place with this text is changed.' : null
  return { summary: `Edit ${fileName(file)}`, file, change, detail }
}

function partsOf(tool: string, input: Fields): QuestionParts {
  const file = stringOf(input.file_path) ?? stringOf(input.notebook_path)
  if (SHELL_TOOLS.includes(tool)) return toUse(tool, input)
  if (file && ['Write', 'Edit'].includes(tool)) return toChange(tool, file, input)
  if (tool === 'AskUserQuestion') return toChoose(listOf(input.questions))
  if (tool === 'ExitPlanMode') return { summary: 'Approve a plan', detail: stringOf(input.plan) }
  const subject = file ? fileName(file) : Object.values(input).map(stringOf).find(Boolean)
  const name = tool.replace(/^mcp__(.+?)__(.+)$/, '$2 of $1')
  return {
    summary: subject ? `Use ${name}: ${subject}` : `Use ${name}`,
    detail: readable(input),
    cue: subject?.split('\n')[0]?.slice(0, CUE_LENGTH) || tool.split('__').at(-1),
  }
}

/** PermissionRequest has no id of the call, so a call is known by who makes it and what it is. */
function callOf({ agent_id, tool_name, tool_input }: Fields): string {
  // The user's choices are added to the input of these.
  return keyOf(agent_id, tool_name, CHOICE_TOOLS.includes(String(tool_name)) ? '' : tool_input)
}

export const permissionRequested: EventRule = ({ tool_name: tool }, payload) => {
  if (!tool) return { status: 'waiting' }
  const parts = partsOf(tool, fieldsOf(payload.tool_input))
  const question = ask({ ...parts, key: callOf(payload), canAnswer: !CHOICE_TOOLS.includes(tool) })
  return { status: 'waiting', question }
}

export const toolEnded: EventRule = (_, payload) => ({
  status: 'working',
  settles: callOf(payload),
})

const isEdge = (row: string): boolean => /^─{10}/.test(row)
const isInnerRule = (row: string): boolean => /^╌{10}/.test(row)
const isLineCount = (row: string): boolean => /^ [↑↓] \d+ more lines?\b/.test(row)

/** The command is between two rules. A tall dialog has lost the first off the top of the screen. */
function showsCommand(command: string, body: string[], hasTop: boolean): boolean {
  const end = body.findLastIndex(isInnerRule)
  const start = body.slice(0, end).findLastIndex(isInnerRule)
  if (end < 0 || (start < 0 && hasTop)) return false
  const rows = body.slice(start + 1, end).map((row) => row.replace(/^ │/, ''))
  return isCommand(command, rows, start < 0 ? 'end' : 'whole')
}

export function readDialog({ rows }: Screen): Dialog | null {
  // A tall dialog counts its hidden lines right under the last choice.
  const choices = lastChoices(rows.map((row) => (isLineCount(row) ? '' : row)))
  // A list with an edge below it is a part of the conversation, above the input.
  if (!choices || rows.slice(choices.top).some(isEdge)) return null
  const edge = rows.findLastIndex(isEdge)
  const body = rows.slice(edge + 1, choices.top)
  const asked = squashed(body.slice(body.lastIndexOf('') + 1))
  if (!asked.includes('Doyouwantto')) return null
  const isOfCommand = edge >= 0 && /^ (Bash|PowerShell) command/.test(body[0] ?? '')
  const shows = ({ command, file, cue }: Asking): boolean => {
    if (command) return showsCommand(command, body, edge >= 0)
    if (isOfCommand) return false
    if (file) return asked.endsWith(squashed(`${fileName(file)}?`))
    return cue !== undefined && squashed(body).replaceAll('│', '').includes(squashed(cue))
  }
  // After Tab a choice has a longer label, and takes digits as text.
  return { shows, keys: keysFor(choices, /^Yes$/, /^No(, .*\(esc\))?$/) }
}
