import * as z from 'zod'
import {
  FAILED,
  FINISHED,
  type HookReader,
  hookReader,
  IDLE,
  INTERRUPTED,
  prompted,
} from '../kit/hook-reader'

const WORKTREE = /[\\/]\.cursor[\\/]worktrees[\\/]/
const Roots = z.array(z.string()).catch([])
const ENDINGS = new Map([
  ['completed', FINISHED],
  ['error', FAILED],
  ['aborted', INTERRUPTED],
])

export const hookEvents: HookReader = hookReader({
  fields: { session: ['conversation_id'], subagent: 'is_background_agent', prompt: 'prompt' },
  folderIn(_, { workspace_roots }) {
    const [root = ''] = Roots.parse(workspace_roots)
    return WORKTREE.test(root) ? root : undefined
  },
  // Tool events are left out, since subagents fire them under ids of their own. One name that
  // Cursor does not know makes it ignore the whole file, the user's hooks included.
  events: {
    sessionStart: { claim: 'startup', ...IDLE },
    beforeSubmitPrompt: prompted(),
    stop: ({ status = '' }) => ENDINGS.get(status) ?? IDLE,
  },
})
