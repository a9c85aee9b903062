import { type Command, Option } from 'commander'
import { branchFor } from '../../shared/protocol/git'
import { randomId } from '../../shared/protocol/pane'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { agentOfLauncher, folderOn } from './launch-options'
import { paneTable } from './pane-table'
import { connectFor } from './remote-link'
import { type CommonOptions, print, verb } from './support'

interface TaskOptions extends CommonOptions, FocusOptions {
  agent?: string
  launcher?: string
  branch?: string
  base?: string
  existing?: boolean
  cwd?: string
  approve?: string
  setup: boolean
}

export function addTaskVerb(program: Command): void {
  verb(program, 'task <prompt>', 'start an agent on a prompt, in a new Git worktree and branch')
    .option('--agent <agent>', 'the agent to start')
    .addOption(new Option('--launcher <name>', 'a launcher from the settings').conflicts('agent'))
    .option('--branch <name>', 'default: from the prompt')
    .option(
      '--base <ref>',
      "the branch, tag or commit to start from (default: the repository's base)",
    )
    .option('--existing', 'go on with a --branch that is there already')
    .option('--cwd <dir>', 'a folder in the repository (default: the current one)')
    .option('--approve <command>', "approve the repository's set-up command, by giving its text")
    .option('--no-setup', 'do not run the set-up command')
    .addOption(noFocusOption())
    .action(async (prompt: string, options: TaskOptions, command: Command) => {
      const { host = LOCAL_HOST, launcher, approve, base, branch = branchFor(prompt) } = options
      if (!options.agent && !launcher)
        command.error('error: give --agent or --launcher', { exitCode: 2 })
      if (!branch)
        command.error('error: the prompt has no word to name a branch by; give --branch', {
          exitCode: 2,
        })
      const client = await connectFor(options)
      const pane = await client.call('task.start', {
        ...{
          host,
          cwd: folderOn(host, options.cwd ?? '.'),
          branch,
          base,
          isExisting: options.existing,
        },
        agent: options.agent ?? (await agentOfLauncher(client, host, launcher ?? '')),
        ...{ launcher, prompt, approve, setUp: options.setup },
        paneId: randomId('p'),
        focus: await focusParam(client, options),
      })
      print(options, pane, paneTable([pane]))
    })
}
