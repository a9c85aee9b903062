import type { Command } from 'commander'
import { type PaneInNeed, panesInNeed } from '../../shared/protocol/needs'
import { connectFor, onChosenHost } from './remote-link'
import { type CommonOptions, print, table, verb } from './support'

function inboxTable(entries: PaneInNeed[]): string {
  if (entries.length === 0) return 'Nothing needs you.'
  const rows = entries.map(({ pane, need }) => [
    pane.id,
    pane.offline ? `${pane.host} (offline)` : pane.host,
    need.kind,
    pane.title,
    pane.question ? `${pane.question.id}: ${pane.question.summary}` : (need.message ?? ''),
  ])
  return table([['ID', 'HOST', 'NEEDS', 'TITLE', ''], ...rows])
}

export function addInboxVerb(program: Command): void {
  verb(program, 'inbox', 'list the panes that need you, on every host, worst first').action(
    async (options: CommonOptions) => {
      const { panes } = await (await connectFor(options)).call('state.get', {})
      const entries = panesInNeed(onChosenHost(options, Object.values(panes)))
      const listed = entries.map(({ pane, need: { kind, message, at } }) => ({
        kind,
        message,
        at,
        pane,
      }))
      print(options, listed, inboxTable(entries))
    },
  )
}
