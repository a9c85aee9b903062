import { isOffered } from '../commands/offered'
import './palette.css'
import { AppWindow, Bot, ChevronRight, Folder, History, Terminal } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { compareSessions, type SessionSummary } from '../../shared/protocol/history'
import type { HostState } from '../../shared/protocol/state'
import { COMMAND_IDS, COMMANDS, isKeyOnly } from '../../shared/window/commands'
import { outcomeOf, runCommand } from '../commands/run-command'
import { openReader } from '../history/history-store'
import { askHost, callHost } from '../host/connection'
import { keysOf } from '../host/keys'
import { agentsOn, folderWithHost, isReachable } from '../host/per-host'
import {
  activeHost,
  agentName,
  allPanes,
  allWorkspaces,
  hostNames,
  paneTitle,
} from '../host/selectors'
import { hostState } from '../host/store'
import { launchChoices, showPane, startAgent } from '../panes/create-pane'
import { type Choice, ChoiceList } from '../ui/choice-list'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'
import { ranked } from './rank'

const SESSIONS_PER_HOST = 6
const MIN_SEARCH_LENGTH = 2

type Entry = Choice & { words?: string }

function entriesOf(state: HostState): Entry[] {
  const panes = allPanes(state).map((pane): Entry => {
    const detail = `${pane.lastProgram ?? agentName(state, pane.agent)} · ${folderWithHost(state, pane)}`
    return {
      key: pane.id,
      icon: pane.agent ? Bot : Terminal,
      label: paneTitle(pane),
      detail,
      words: detail,
      pick: () => showPane(pane.id),
    }
  })
  const workspaces = allWorkspaces(state).map((workspace): Entry => {
    const detail = `Workspace · ${folderWithHost(state, workspace)}`
    return {
      key: workspace.id,
      icon: Folder,
      label: workspace.name,
      detail,
      words: detail,
      pick: () => callHost('workspace.activate', { workspaceId: workspace.id }),
    }
  })
  const tabs = allWorkspaces(state).flatMap(({ name: workspace, tabs: own }) =>
    own.flatMap(({ id: tabId, name }): Entry[] =>
      name
        ? [
            {
              key: tabId,
              icon: AppWindow,
              label: name,
              detail: `Tab · ${workspace}`,
              pick: () => callHost('tab.activate', { tabId }),
            },
          ]
        : [],
    ),
  )
  const commands = COMMAND_IDS.filter(
    (id) => id !== 'app.palette' && isOffered(id) && !isKeyOnly(id),
  ).map((id): Entry => {
    const outcome = outcomeOf(id)
    return {
      key: id,
      icon: ChevronRight,
      label: COMMANDS[id].label,
      detail: typeof outcome === 'string' ? outcome : keysOf(id),
      pick: () => runCommand(id),
    }
  })
  const agents = launchChoices(agentsOn(state, activeHost(state))).map(
    (choice): Entry => ({
      key: `start ${choice.agent} ${choice.launcher}`,
      icon: Bot,
      label: `Start ${choice.label}`,
      pick: () => startAgent(choice, {}),
    }),
  )
  return [...panes, ...tabs, ...workspaces, ...commands, ...agents]
}

/** Each host's matches as they come, and whether any may still be missing. */
function useSessions(query: string): { sessions: SessionSummary[]; isWhole: boolean } {
  const [found, setFound] = useState<
    Record<string, { query: string; sessions: SessionSummary[]; isWhole: boolean }>
  >({})
  const [hosts] = useState(() =>
    hostNames(hostState()).filter((host) => isReachable(hostState(), host)),
  )
  useEffect(() => {
    let isWanted = query.length >= MIN_SEARCH_LENGTH
    const ask = async (host: string): Promise<void> => {
      const list = isWanted
        ? await askHost('history.list', { host, query, limit: SESSIONS_PER_HOST }).catch(() => null)
        : null
      if (!isWanted) return
      setFound((before) => ({
        ...before,
        [host]: { query, sessions: list?.sessions ?? [], isWhole: !list?.indexing },
      }))
      if (list?.indexing) setTimeout(ask, 500, host)
    }
    const timer = setTimeout(() => hosts.forEach(ask), 80)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [query, hosts])
  const answers = Object.values(found).filter((answer) => answer.query === query)
  const isWhole =
    query.length < MIN_SEARCH_LENGTH ||
    answers.filter((answer) => answer.isWhole).length === hosts.length
  return { sessions: answers.flatMap(({ sessions }) => sessions).sort(compareSessions), isWhole }
}

export function Palette(): ReactNode {
  const [entries] = useState(() => entriesOf(hostState()))
  const [text, setText] = useState('')
  const [marked, setMarked] = useState(0)
  const { sessions, isWhole } = useSessions(text.trim())
  const past = sessions.map(
    (session): Choice => ({
      key: `${session.host} ${session.store} ${session.id}`,
      icon: History,
      label: session.title,
      detail: `History · ${agentName(hostState(), session.agent)}`,
      pick: () => openReader(session),
    }),
  )
  const choices = [
    ...ranked(entries, text, ({ label, words = '' }) => `${label} ${words}`),
    ...past,
  ].map((choice) => ({
    ...choice,
    pick: () => {
      closeDialog()
      // Once the dialog has given the focus back, since some commands take it.
      setTimeout(choice.pick, 20)
    },
  }))
  return (
    <Modal
      wide
      isBare
      title="Go to anything"
      description="Commands, panes, workspaces and past sessions."
    >
      <ChoiceList
        label="Go to anything"
        placeholder="A command, a pane, a workspace or a past session"
        text={text}
        onText={(typed) => {
          setText(typed)
          setMarked(0)
        }}
        choices={choices}
        marked={marked}
        onMark={(index) => setMarked(Math.max(0, index))}
        onSubmit={() => {}}
        note={isWhole ? choices.length === 0 && `Nothing matches “${text}”.` : 'Searching History…'}
      />
    </Modal>
  )
}
