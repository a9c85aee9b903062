import type { AgentStatus } from '../descriptor'
import {
  type HookReader,
  hookReader,
  IDLE,
  notifications,
  prompted,
  textFieldsOf,
  WORKING,
} from '../kit/hook-reader'
import { type Fields, fieldsOf } from '../kit/loose-json'
import { type QuestionParts, toRun } from '../kit/questions'
import { storeAbove } from '../kit/store-location'

const WORKTREE = /[\\/]\.gemini[\\/]worktrees[\\/]/
/** After this, Gemini CLI adds the contents of the files that a prompt names with `@`. */
const REFERENCED_FILES = '\n--- Content from referenced files ---'

function questionIn({ details }: Fields): QuestionParts | null {
  const { command, filePath, fileName } = textFieldsOf(fieldsOf(details))
  if (command) return toRun(command)
  return filePath ? { summary: `Change ${fileName ?? filePath}`, file: filePath } : null
}

/** SessionEnd is left out: it is the same for a quit and a signal. */
export const hookEvents: HookReader = hookReader({
  storeIn: ({ transcript_path }) => storeAbove(transcript_path, 'tmp', 2),
  folderIn: ({ cwd = '' }) => (WORKTREE.test(cwd) ? cwd : undefined),
  events: {
    // Not idle: Gemini CLI drops keys until it has drawn the conversation.
    SessionStart: ({ source = 'startup' }) => ({
      claim: source,
      ...(source === 'resume' && { hadTurn: true }),
    }),
    BeforeAgent: ({ prompt }) => prompted(prompt?.split(REFERENCED_FILES)[0]),
    Notification: notifications({ ToolPermission: 'waiting' }, questionIn),
    AfterTool: WORKING,
    AfterAgent: IDLE,
  },
})

const TITLE_MARKS: [string, AgentStatus][] = [
  ['◇ ', 'idle'],
  ['✋ ', 'waiting'],
  ['✦ ', 'working'],
  ['⏲ ', 'working'],
]

/** No hook fires when a tool is allowed or refused, or after Esc. */
export function statusInTitle(title: string): AgentStatus | null {
  return TITLE_MARKS.find(([mark]) => title.startsWith(mark))?.[1] ?? null
}
