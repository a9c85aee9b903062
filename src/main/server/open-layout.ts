// Opens the panes that a repository's `.reprise.json` describes.
import { HostError, messageOf } from '../../shared/protocol/messages'
import type { Call } from '../../shared/protocol/methods'
import { randomId } from '../../shared/protocol/pane'
import type { Workspace } from '../../shared/protocol/state'
import type { RoutedMethod } from './caller'

/** @returns why panes did not open. One that fails does not keep the rest from opening. */
export async function openLayout(
  call: Call<RoutedMethod>,
  { id: workspaceId, host, cwd }: Workspace,
  approve?: string,
): Promise<string[]> {
  const { panes, approved } = await call('git.layout', { host, cwd, approve })
  if (panes.length === 0)
    throw new HostError('not-found', 'This repository has no "layout" in a .reprise.json.')
  if (!approved)
    throw new HostError(
      'invalid',
      `The repository's layout ${approve ? 'has changed since you saw it' : 'needs your approval'}. Nothing was run.`,
    )
  const opened: string[] = []
  const problems: string[] = []
  for (const { agent, argv, line, cwd: folder, split: direction } of panes) {
    const pane = opened.at(-1)
    const place = pane && direction ? { split: { pane, direction } } : { workspaceId }
    await call('pane.create', {
      id: randomId('p'),
      host,
      agent,
      argv,
      cwd: folder,
      focus: !pane,
      ...place,
    }).then(
      ({ id }) => opened.push(id),
      (error: unknown) =>
        problems.push(`${line ?? agent ?? 'A shell'} did not start. ${messageOf(error)}`),
    )
  }
  return problems
}
