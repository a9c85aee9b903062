// The methods about workspaces, tabs and splits, whichever machine their panes are on.
import * as z from 'zod'
import { focus, id, name, nothing, ofPane, onHost, paneIdOrName, path } from './fields'
import { scopeSchema, workspaceSchema } from './layout-schemas'
import type { MethodRows } from './method-row'
import { SIDES } from './split-tree'

const ofWorkspace = z.object({ workspaceId: id })
const ofTab = z.object({ tabId: id })

export const LAYOUT_METHODS = {
  'workspace.activate': {
    about: "Shows a workspace in the caller's view.",
    on: 'host',
    role: 'watch',
    params: ofWorkspace,
    result: nothing,
  },
  'tab.activate': {
    about: "Shows a tab and its workspace in the caller's view.",
    on: 'host',
    role: 'watch',
    params: ofTab,
    result: nothing,
  },
  'pane.focus': {
    about: "Focuses a pane in the caller's view, and shows its tab and workspace.",
    on: 'host',
    role: 'watch',
    params: ofPane,
    result: nothing,
  },
  'pane.zoom': {
    about: "Focuses a pane in the caller's view, and has it fill its tab or stop doing so.",
    on: 'host',
    role: 'watch',
    params: ofPane.extend({ zoomed: z.boolean() }),
    result: nothing,
  },

  'workspace.open': {
    about: 'Opens a folder as a workspace with one shell, or goes to the workspace that has it.',
    on: 'host',
    role: 'everything',
    params: onHost.extend({ cwd: path, empty: z.boolean().optional(), focus }),
    result: workspaceSchema,
  },
  'workspace.rename': {
    about: 'Names a workspace.',
    on: 'host',
    role: 'everything',
    params: ofWorkspace.extend({ name }),
    result: nothing,
  },
  'workspace.close': {
    about: 'Closes a workspace and its panes.',
    on: 'host',
    role: 'everything',
    params: ofWorkspace,
    result: nothing,
  },
  'workspace.move': {
    about: 'Puts a workspace in the place of another of its host, in the order of workspaces.',
    on: 'host',
    role: 'everything',
    params: ofWorkspace.extend({ target: id }),
    result: nothing,
  },
  'workspace.openLayout': {
    about:
      'Opens the panes that its repository describes, once approved. Gives what went wrong with any.',
    on: 'host',
    role: 'everything',
    params: ofWorkspace.extend({ approve: z.string().optional() }),
    result: z.array(z.string()),
  },
  'tab.rename': {
    about: 'Names a tab. With null, it shows the title of its first agent, or first pane.',
    on: 'host',
    role: 'everything',
    params: ofTab.extend({ name: name.nullable() }),
    result: nothing,
  },
  'tab.move': {
    about: "Moves a tab to `index` among a workspace's tabs; by default the end.",
    on: 'host',
    role: 'everything',
    params: ofTab.extend({ workspaceId: id, index: z.int().min(0).optional() }),
    result: nothing,
  },
  'tab.close': {
    about: "Closes a tab's panes.",
    on: 'host',
    role: 'everything',
    params: ofTab,
    result: nothing,
  },
  'split.resize': {
    about: "Sets the share of a split's space that its first side gets.",
    on: 'host',
    role: 'everything',
    params: z.object({ splitId: id, ratio: z.number().min(0).max(1) }),
    result: nothing,
  },
  'pane.move': {
    about: 'Moves a pane to one side of `target`. With no side, the two swap places.',
    on: 'host',
    role: 'everything',
    params: ofPane.extend({ target: paneIdOrName, side: z.enum(SIDES).optional() }),
    result: nothing,
  },
  'pane.toTab': {
    about: 'Moves a pane to a new tab of a workspace.',
    on: 'host',
    role: 'everything',
    params: ofPane.extend({ workspaceId: id }),
    result: nothing,
  },

  'changes.open': {
    about:
      "Shows a checkout's changes beside a pane, or in a workspace. Gives the id of that leaf.",
    on: 'host',
    role: 'everything',
    params: z
      .object({ pane: paneIdOrName.optional(), workspaceId: id.optional() })
      .refine(({ pane, workspaceId }) => pane ?? workspaceId, 'needs a pane or a workspaceId'),
    result: z.string(),
  },
  'changes.set': {
    about: 'Chooses what a Changes pane compares, and whose turns it shows.',
    on: 'host',
    role: 'everything',
    params: z.object({ id, scope: scopeSchema.optional(), pane: paneIdOrName.optional() }),
    result: nothing,
  },
  'changes.close': {
    about: 'Closes a Changes pane. Its unsent comments are kept.',
    on: 'host',
    role: 'everything',
    params: z.object({ id }),
    result: nothing,
  },
} satisfies MethodRows
