import type { Command } from 'commander'
import { branchFor } from '../../shared/protocol/git'
import { randomId } from '../../shared/protocol/pane'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { folderOn, paneTable } from './pane-verbs'
import { connectFor } from './remote-link'
import { type CommonOptions, print, verb } from './support'

interface TaskOptions extends CommonOptions, FocusOptions {
  agent: string
  branch?: string
  cwd?: string
  approve?: string
  setup: boolean
}

export function addTaskVerb(program: Command): void {
  verb(program, 'task <prompt>', 'start an agent on a prompt, in a new Git worktree and branch')
    .requiredOption('--agent <agent>', 'the agent to start')
    .option('--branch <name>', 'default: from the prompt')
    .option('--cwd <dir>', 'a folder in the repository (default: the current one)')
    .option('--approve <command>', "approve the repository's set-up command, by giving its text")
    .option('--no-setup', 'do not run the set-up command')
    .addOption(noFocusOption())
    .action(async (prompt: string, options: TaskOptions) => {
      const {
        host = LOCAL_HOST,
        agent,
        approve,
        branch = branchFor(prompt),
        setup: setUp,
      } = options
      const request = {
        host,
        cwd: folderOn(host, options.cwd ?? '.'),
        branch,
        agent,
        prompt,
        approve,
        setUp,
      }
      const client = await connectFor(options)
      const pane = await client.call('task.start', {
        ...request,
        paneId: randomId('p'),
        focus: await focusParam(client, options),
      })
      print(options, pane, paneTable([pane]))
    })
}
