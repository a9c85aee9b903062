// What Codex asks, from its hooks, and the dialog in which it asks.
import type { Screen } from '../input-contract'
import { fileName, isCommand, lastChoices, squashed } from '../kit/dialog-rows'
import type { EventRule } from '../kit/hook-reader'
import { type Fields, fieldsOf, stringOf } from '../kit/loose-json'
import { ask, keyOf, paragraphs, type QuestionParts, readable, toUse } from '../kit/questions'
import type { Asking, Dialog } from '../question-contract'

const PATCH_HEADING = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/

/** In the change, a line of a space and the patch's own heading starts each file. */
function toPatch(patch: string, reason: string | undefined): QuestionParts {
  const lines = patch.trim().split(/\r?\n/)
  const headings = lines.flatMap((line) => {
    const [, action, path] = PATCH_HEADING.exec(line) ?? []
    return action && path ? [{ action, path }] : []
  })
  const isOneFile = headings.length === 1
  const change = lines
    .filter((line) => !/^\*\*\* (Begin Patch|End Patch|End of File)$|^@@$/.test(line))
    .filter((line) => !(isOneFile && line.startsWith('***') && PATCH_HEADING.test(line)))
    .map((line) => (/^[-+ ]/.test(line) ? line : ` ${line}`))
  const verb = isOneFile ? headings[0]?.action.replace(' File', '').replace('Update', 'Edit') : null
  return {
    summary: `${verb ?? 'Change'} ${headings.map(({ path }) => fileName(path)).join(', ')}`,
    file: headings[0]?.path,
    change: change.join('\n'),
    detail: paragraphs(
      reason,
      !isOneFile && headings.map(({ action, path }) => `${action}: ${path}`).join('\n'),
    ),
  }
}

function partsOf(tool: string, input: Fields): QuestionParts {
  const patch = tool === 'apply_patch' && stringOf(input.command)
  if (patch) return { ...toPatch(patch, stringOf(input.description)), canAnswer: true }
  if (tool === 'Bash') return { ...toUse(tool, input), canAnswer: true }
  // Other tools are asked about in a form, which is not known to take a digit for an answer.
  return {
    summary: `Use ${tool.replace(/^mcp__(.+?)__(.+)$/, '$2 of $1')}`,
    detail: readable(input),
  }
}

/** Only PermissionRequest has the description. */
function callOf({ agent_id, tool_name, tool_input }: Fields): string {
  const { description: _, ...input } = fieldsOf(tool_input)
  return keyOf(agent_id, tool_name, input)
}

export const permissionRequested: EventRule = ({ tool_name: tool }, payload) => ({
  status: 'waiting',
  ...(tool && {
    question: ask({ ...partsOf(tool, fieldsOf(payload.tool_input)), key: callOf(payload) }),
  }),
})

export const toolEnded: EventRule = (_, payload) => ({
  status: 'working',
  settles: callOf(payload),
})

/** A long command makes the choices scroll, as one of them repeats it. Esc then stands in for "No". */
const [MORE_ABOVE, MORE_BELOW] = ['↑', '↓']
const ESC = '\x1b'
/** Stands for the rows that a dialog has no room for. */
const ELISION = /^\s*\[… \d+ lines?\]/

function showsCommand(command: string, body: string[]): boolean {
  const start = body.findIndex((row) => row.startsWith('  $ '))
  if (start < 0) return false
  const rows = body.slice(start).map((row, at) => (at === 0 ? row.slice('  $ '.length) : row))
  const cut = rows.findIndex((row) => ELISION.test(row))
  return cut < 0
    ? isCommand(command, rows, 'whole')
    : isCommand(command, rows.slice(0, cut), 'start')
}

export function readDialog({ rows }: Screen): Dialog | null {
  const choices = lastChoices(rows)
  const top = Math.max(choices?.top ?? -1, rows.lastIndexOf(MORE_ABOVE))
  if (top < 0) return null
  const below = rows.slice(top)
  // With no room to spare, no blank row comes between the choices and the footer.
  const end = below.findIndex(
    (row) => row === '' || row === MORE_BELOW || row.startsWith('  Press enter'),
  )
  const footer = squashed(below.slice(end)).replace(MORE_BELOW, '')
  const title = rows.slice(0, top).findLastIndex((row) => /^ {2}Would you like to /.test(row))
  if (title < 0 || !/^Pressentertoconfirmoresctocancel[^›]*$/.test(footer)) return null
  const body = rows.slice(title, top)
  const text = squashed(body)
  const shows = ({ command, file }: Asking): boolean => {
    if (command) return text.startsWith('Wouldyouliketorun') && showsCommand(command, body)
    const isOfEdits = text.startsWith('Wouldyouliketomakethefollowingedits?')
    return isOfEdits && file !== null && text.includes(squashed(fileName(file)))
  }
  const labels =
    choices?.top === top
      ? choices.labels.map((label) => label.split(MORE_BELOW)[0]?.trim() ?? '')
      : []
  const no = labels.findIndex((label) => /^No, (continue|and tell)/.test(label)) + 1
  const isOnceFirst = /^Yes, proceed( \(\w+\))?$/.test(labels[0] ?? '')
  return { shows, keys: isOnceFirst ? { allow: '1', deny: no ? String(no) : ESC } : null }
}
