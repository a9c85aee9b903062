// Workspaces, tabs and splits. What is active, focused and zoomed is that of one viewer.
// The database holds these shapes too, so a change needs a step in its migrations.
import * as z from 'zod'
import { direction, textOrNull } from './fields'
import type { SplitTree } from './split-tree'

const splitTree: z.ZodType<SplitTree> = z.lazy(() =>
  z.union([
    z.object({ kind: z.literal('pane'), paneId: z.string() }),
    z.object({
      kind: z.literal('split'),
      id: z.string(),
      direction,
      ratio: z.number(),
      first: splitTree,
      second: splitTree,
    }),
  ]),
)

export const tabSchema = z.object({
  id: z.string(),
  /** Null until the user names it; a window then shows the title of one of its panes. */
  name: textOrNull,
  root: splitTree,
  focusedPaneId: z.string(),
  /** The focused pane fills the tab. */
  zoomed: z.boolean(),
})

export const workspaceSchema = z.object({
  id: z.string(),
  host: z.string(),
  cwd: z.string(),
  name: z.string(),
  tabs: z.array(tabSchema),
  activeTabId: textOrNull,
})

/** All that has changed since the base, what is not committed, the latest turn, or a turn by number. */
export const scopeSchema = z.union([z.enum(['task', 'uncommitted', 'last-turn']), z.int().min(1)])

/** A leaf that shows a checkout's changes. It has no process, and so is not among the state's panes. */
const changesPaneSchema = z.object({
  host: z.string(),
  cwd: z.string(),
  /** The pane whose turns it shows, and whose agent gets its comments. */
  pane: textOrNull,
  scope: scopeSchema.catch('task'),
})

export const layoutSchema = z.object({
  workspaces: z.array(workspaceSchema),
  /** By the id of the leaf. Absent when there is none. */
  changesPanes: z.record(z.string(), changesPaneSchema).optional(),
  activeWorkspaceId: textOrNull,
})
