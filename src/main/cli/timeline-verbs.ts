import type { Command } from 'commander'
import { nameSkipped, type TimelineTurn } from '../../shared/protocol/git'
import { randomId } from '../../shared/protocol/pane'
import { cleanTitle } from '../base/titles'
import { type FocusOptions, focusParam, noFocusOption } from './focus-option'
import { printResumed } from './pane-table'
import { connectFor } from './remote-link'
import { warn } from './stderr'
import { type CommonOptions, count, print, table, verb } from './support'

function remarkOn({ problem, caveat, checkpoint }: TimelineTurn): string {
  const skipped = checkpoint?.skipped.length && `Left out: ${nameSkipped(checkpoint.skipped)}.`
  return [problem && `No checkpoint. ${problem}`, caveat, skipped].filter(Boolean).join(' ')
}

/** Each remark is made once, after the turns that it applies to. */
function remarksOn(turns: TimelineTurn[]): string[] {
  return [...Map.groupBy(turns.filter(remarkOn), remarkOn)].map(([remark, some]) => {
    const numbers = some.map(({ turn }) => turn).join(', ')
    return `${some.length === 1 ? 'Turn' : 'Turns'} ${numbers}: ${remark}`
  })
}

function describe(turns: TimelineTurn[]): string {
  if (turns.length === 0) return 'No turn has ended in this pane.'
  const rows = turns.map(({ turn, outcome, checkpoint, prompt }) => [
    ...[String(turn), outcome, checkpoint?.to.slice(0, 10) ?? '-'],
    checkpoint ? `${checkpoint.files}, +${checkpoint.added} -${checkpoint.removed}` : '-',
    cleanTitle(prompt) ?? '-',
  ])
  const header = ['TURN', 'OUTCOME', 'CHECKPOINT', 'FILES', 'PROMPT']
  return [table([header, ...rows]), remarksOn(turns).join('\n')].join('\n\n').trimEnd()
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
