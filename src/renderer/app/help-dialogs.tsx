import type { ReactNode } from 'react'
import type { Mark } from '../../shared/protocol/needs'
import { COMMANDS, type CommandId } from '../../shared/window/commands'
import { keysOf } from '../host/keys'
import { useHost } from '../host/store'
import { StatusMark } from '../panes/status-mark'
import { Button } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'
import { Modal } from '../ui/modal'
import { openDialog } from '../ui/view-store'

const PROMISE =
  'Every pane comes back with its exact conversation, in its folder, or says plainly why not.'

const FIRST_STEPS: [CommandId, string][] = [
  ['app.palette', 'finds any pane, command or past conversation'],
  ['agent.start', 'or type claude, codex or hermes into any pane'],
  ['agent.overview', 'has all that needs you, on every host'],
  ['task.new', 'gives an agent a branch and a folder of its own'],
  ['workspace.changes', 'to review, comment and merge'],
]

const MARKS: [Mark, string][] = [
  ['question', 'The agent is asking something.'],
  ['not-restored', 'The pane says why, and what you can do.'],
  ['failed', 'An error ended the last turn.'],
  ['cut-off', 'A restart came in the middle of a turn.'],
  ['held', 'A queued prompt waits for you.'],
  ['finished', 'A turn has ended that you have not seen.'],
  ['working', 'A turn is under way.'],
  ['idle', 'The agent is ready for a prompt.'],
  ['asleep', 'The agent is stopped. Type to wake it.'],
]

export function HelpDialog(): ReactNode {
  return (
    <Modal
      wide
      title="Help"
      description={PROMISE}
      buttons={
        <>
          <Button onClick={() => openDialog({ kind: 'readiness' })}>If you rebooted now…</Button>
          <Button onClick={() => openDialog({ kind: 'shortcuts' })}>All shortcuts</Button>
        </>
      }
    >
      <dl className="help-list">
        {FIRST_STEPS.map(([id, use]) => (
          <div key={id}>
            <dt>
              <kbd>{keysOf(id)}</kbd>
            </dt>
            <dd>
              <strong>{COMMANDS[id].label.replace('…', '')}</strong> {use}.
            </dd>
          </div>
        ))}
      </dl>
      <dl className="help-list">
        {MARKS.map(([mark, meaning]) => (
          <div key={mark}>
            <dt>
              <StatusMark status={mark} withWords />
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <p className="prose">
        In a terminal, <code>reprise doctor</code> checks the set-up, and{' '}
        <code>reprise --help</code> lists the commands.
      </p>
    </Modal>
  )
}

export function AboutDialog(): ReactNode {
  const { version, platform, mode, settingsFile } = useHost((state) => state.info)
  const facts = Object.entries({
    Version: version,
    System: platform,
    Host: mode === 'app' ? 'in the app' : 'headless',
    Settings: settingsFile,
  })
  return (
    <Modal
      title="About Reprise"
      description="A workspace for terminal coding agents. It is under the MIT licence, and has no telemetry."
      buttons={
        <Button
          onClick={() => copyAndSay(facts.map((fact) => fact.join(': ')).join('\n'), 'Details')}
        >
          Copy details
        </Button>
      }
    >
      <dl className="help-list">
        {facts.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="prose">{value}</dd>
          </div>
        ))}
      </dl>
    </Modal>
  )
}
