// The verbs that move a pane to another host, or hand its work to another agent.
import { createInterface } from 'node:readline/promises'
import { type Command, Option } from 'commander'
import type { HostClient } from '../../shared/protocol/client'
import { describeDestination, type MovePlan } from '../../shared/protocol/moves'
import { type Pane, randomId } from '../../shared/protocol/pane'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { connectToPane } from './followed-pane'
import { agentOfLauncher, folderOn } from './launch-options'
import { printResumed } from './pane-table'
import { promptFrom } from './prompt-input'
import { linkOutcome } from './remote-link'
import { failWith, printable, warn } from './stderr'
import { type CommonOptions, print, verb } from './support'

interface MoveOptions extends CommonOptions {
  to: string
  cwd?: string
  plan?: boolean
  approve?: string
}

interface HandoverOptions extends CommonOptions, FocusOptions {
  agent?: string
  launcher?: string
  to?: string
  cwd?: string
  brief?: string
  briefFile?: string
  showBrief?: boolean
}

function describePlan(plan: MovePlan): string {
  const { folder, command, warnings } = plan
  const lines = [
    folder && `It would go to ${describeDestination(plan, folder)}.`,
    command && `It would be started as: ${command}`,
  ]
  return [...lines.filter(Boolean), ...warnings].join('\n')
}

export function printArrived(
  options: CommonOptions,
  pane: Pane & { warnings: string[] },
  said: string[] = [],
): void {
  printResumed(options, pane)
  for (const warning of pane.warnings) if (!said.includes(warning)) warn(warning)
}

async function isApproved({ command }: MovePlan, from: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await lines.question(
    printable(`On ${from} it was started as: ${command}\nUse these flags? [y/N] `),
  )
  lines.close()
  return /^y/i.test(answer.trim())
}

async function showProgress(client: HostClient, paneId: string): Promise<void> {
  let shown = ''
  await client.subscribe(({ moves }) => {
    const { label, fraction = null } = moves?.find(({ pane }) => pane === paneId) ?? {}
    const line = fraction === null ? label : `${label}: ${Math.floor(fraction * 10) * 10}%`
    if (line && line !== shown) process.stderr.write(`${printable(line)}\n`)
    shown = line ?? ''
  })
}

async function move(idOrName: string, options: MoveOptions): Promise<void> {
  const { to } = options
  const { client, pane } = await connectToPane(idOrName, options)
  if (to !== LOCAL_HOST) await linkOutcome(client, to)
  const request = { pane: pane.id, to, cwd: options.cwd && folderOn(to, options.cwd) }
  const plan = await client.call('pane.planMove', request)
  const fix = plan.fix === 'update-host' ? [`"reprise remote update NAME" does that.`] : []
  if (options.plan) print(options, plan, describePlan(plan))
  if (options.plan || plan.refusals.length > 0) return failWith([...plan.refusals, ...fix])

  for (const warning of plan.warnings) warn(warning)
  const asks = plan.needsApproval && !options.approve && process.stdin.isTTY && !options.json
  const approve =
    asks && (await isApproved(plan, pane.host)) ? (plan.command ?? undefined) : options.approve
  if (process.stderr.isTTY && !options.json) await showProgress(client, pane.id)
  process.once(
    'SIGINT',
    () => void client.call('pane.cancelMove', { pane: pane.id }).catch(() => {}),
  )
  printArrived(options, await client.call('pane.moveTo', { ...request, approve }), plan.warnings)
}

async function handOver(
  idOrName: string,
  options: HandoverOptions,
  command: Command,
): Promise<void> {
  const { launcher, briefFile } = options
  if (!options.agent && !launcher && !options.showBrief)
    command.error('error: give --agent or --launcher', { exitCode: 2 })
  const { client, pane } = await connectToPane(idOrName, options)
  if (options.showBrief) {
    const draft = await client.call('pane.brief', { pane: pane.id })
    return print(options, draft, draft)
  }
  const { to = pane.host } = options
  if (to !== LOCAL_HOST) await linkOutcome(client, to)
  const opened = await client.call('pane.handover', {
    ...{
      pane: pane.id,
      id: randomId('p'),
      to,
      launcher,
      cwd: options.cwd && folderOn(to, options.cwd),
    },
    agent: options.agent ?? (await agentOfLauncher(client, to, launcher ?? '')),
    brief: await promptFrom(command, options.brief, briefFile),
    focus: await focusParam(client, options),
  })
  printArrived(options, opened)
}

export function addMoveVerbs(group: Command): void {
  verb(group, 'move <id>', 'move a pane to another host, with its conversation and files')
    .requiredOption('--to <host>', 'a remote, or "local"')
    .option('--cwd <dir>', "the repository's clone there, if it cannot be found")
    .option('--plan', 'only say what would be missing there')
    .option(
      '--approve <command>',
      'use the flags that it had on a remote, by giving the command from --plan',
    )
    .action(move)

  verb(
    group,
    'handover <id>',
    "open a new conversation in which another agent takes up a pane's work",
  )
    .option('--agent <agent>', 'the agent to start')
    .addOption(new Option('--launcher <name>', 'a launcher from the settings').conflicts('agent'))
    .option('--to <host>', "default: the pane's own")
    .option('--cwd <dir>', "the repository's clone there, if it cannot be found")
    .option('--show-brief', 'only print the brief that it would get')
    .option('--brief <text>', 'a brief of your own')
    .addOption(new Option('--brief-file <file>', 'the same, from a file').conflicts('brief'))
    .addOption(noFocusOption())
    .action(handOver)
}
