import type { Command } from 'commander'
import type { HostClient } from '../../shared/protocol/client'
import type { LayoutPlan } from '../../shared/protocol/git'
import { HostError } from '../../shared/protocol/messages'
import { paneIdsOf } from '../../shared/protocol/split-tree'
import { changesPaneOf, LOCAL_HOST, type Workspace } from '../../shared/protocol/state'
import { folderOn } from './launch-options'
import { connectFor, onChosenHost } from './remote-link'
import { failWith, warn } from './stderr'
import { type CommonOptions, connect, print, table, verb } from './support'

type Listed = Omit<Workspace, 'tabs' | 'activeTabId'> & { panes: string[] }

async function list(client: HostClient, options: CommonOptions): Promise<Listed[]> {
  const state = await client.call('state.get', {})
  const { workspaces } = state.layout
  return onChosenHost(options, workspaces).map(({ id, host, name, cwd, tabs }) => ({
    ...{ id, host, name, cwd },
    panes: tabs
      .flatMap(({ root }) => paneIdsOf(root))
      .filter((pane) => !changesPaneOf(state, pane)),
  }))
}

function named(all: Listed[], word: string): Listed[] {
  const found = all.filter(
    ({ id, name, host, cwd }) => [id, name].includes(word) || cwd === folderOn(host, word),
  )
  if (found.length === 1) return found
  if (found.length > 1)
    throw new HostError(
      'invalid',
      `Several workspaces are called "${word}". Give an id from "reprise workspace list".`,
    )
  throw new HostError('not-found', `There is no workspace "${word}".`)
}

function describeLayout({ panes }: LayoutPlan): string {
  return table(
    panes.map(({ agent, line, cwd, problem = '' }) => [
      line ?? agent ?? 'a shell',
      `in ${cwd}`,
      problem,
    ]),
  )
}

export function addWorkspaceVerbs(program: Command): void {
  const group = program.command('workspace').description('list, close and lay out workspaces')

  verb(group, 'list', 'list the open workspaces').action(async (options: CommonOptions) => {
    const all = await list(await connect(), options)
    const rows = all.map(({ id, host, name, panes, cwd }) => [
      id,
      host,
      name,
      String(panes.length),
      cwd,
    ])
    print(options, all, table([['ID', 'HOST', 'NAME', 'PANES', 'FOLDER'], ...rows]))
  })

  verb(group, 'close [workspace]', 'close one with its panes, by its id, name or folder')
    .option('--empty', 'close all that have no pane')
    .action(
      async (
        word: string | undefined,
        options: CommonOptions & { empty?: boolean },
        command: Command,
      ) => {
        if (!word === !options.empty)
          command.error('error: give a workspace, or --empty', { exitCode: 2 })
        const client = await connect()
        const all = await list(client, options)
        const closed = word ? named(all, word) : all.filter(({ panes }) => panes.length === 0)
        const { panes } = await client.call('state.get', {})
        for (const { id } of closed) await client.call('workspace.close', { workspaceId: id })
        for (const pane of closed.flatMap((one) => one.panes.flatMap((id) => panes[id] ?? []))) {
          if (pane.status === 'working' || pane.status === 'waiting')
            warn(`"${pane.title}" was at work. "reprise pane reopen ${pane.id}" brings it back.`)
        }
        print(
          options,
          closed,
          closed.length > 0
            ? `Closed ${closed.map(({ name }) => name).join(', ')}.`
            : 'No workspace is empty.',
        )
      },
    )

  verb(group, 'layout [folder]', "open the panes that a repository's .reprise.json describes")
    .option('--approve <digest>', 'approve its commands, by the digest that was shown with them')
    .action(async (folder = '.', options: CommonOptions & { approve?: string }) => {
      const { host = LOCAL_HOST, approve } = options
      const client = await connectFor(options)
      const place = {
        host,
        cwd: await client.call('folder.resolve', { host, path: folderOn(host, folder) }),
      }
      const plan = await client.call('git.layout', { ...place, approve })
      print(options, plan, describeLayout(plan))
      if (plan.panes.length === 0)
        return failWith(['This repository has no "layout" in a .reprise.json.'])
      if (!plan.approved)
        return failWith([`Nothing was run. To approve these, add --approve ${plan.digest}`])
      const { id: workspaceId } = await client.call('workspace.open', { ...place, empty: true })
      failWith(await client.call('workspace.openLayout', { workspaceId }))
    })
}
