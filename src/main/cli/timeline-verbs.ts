import type { Command } from 'commander'
import { nameSkipped, type TimelineTurn } from '../../shared/protocol/git'
import { randomId } from '../../shared/protocol/pane'
import { cleanTitle } from '../base/titles'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { printResumed } from './pane-table'
import { connectFor } from './remote-link'
import { warn } from './stderr'
import { type CommonOptions, count, print, table, verb } from './support'

function describe(turns: TimelineTurn[]): string {
  if (turns.length === 0) return 'No turn has ended in this pane.'
  const rows = turns.map(({ turn, outcome, checkpoint, prompt }) => [
    ...[String(turn), outcome, checkpoint?.to.slice(0, 10) ?? '-'],
    checkpoint ? `${checkpoint.files}, +${checkpoint.added} -${checkpoint.removed}` : '-',
    cleanTitle(prompt) ?? '-',
  ])
  const { turn, problem, checkpoint } = turns.at(-1) ?? {}
  const skipped = checkpoint?.skipped.length
    ? `Turn ${turn} leaves out ${nameSkipped(checkpoint.skipped)}.`
    : null
  const remark = problem ? `Turn ${turn} has no checkpoint. ${problem}` : skipped
  return [
    table([['TURN', 'OUTCOME', 'CHECKPOINT', 'FILES', 'PROMPT'], ...rows]),
    ...(remark ? [remark] : []),
  ].join('\n\n')
}

export function addTimelineVerbs(group: Command): void {
  verb(
    group,
    'timeline <id>',
    "list a pane's turns, with each one's checkpoint and what it changed",
  ).action(async (pane: string, options: CommonOptions) => {
    const turns = await (await connectFor(options)).call('pane.timeline', { pane })
    print(options, turns, describe(turns))
  })

  verb(
    group,
    'rewind <id>',
    'open a new pane and worktree, with files and conversation as a turn ended',
  )
    .argument('<turn>', 'its number', count)
    .addOption(noFocusOption())
    .action(async (pane: string, turn: number, options: CommonOptions & FocusOptions) => {
      const client = await connectFor(options)
      const focus = await focusParam(client, options)
      const opened = await client.call('pane.rewind', { pane, turn, id: randomId('p'), focus })
      printResumed(options, opened)
      for (const warning of opened.rewound.warnings) warn(warning)
    })
}
