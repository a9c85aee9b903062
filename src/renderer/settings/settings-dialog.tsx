import { DeviceRows } from './device-rows'
import { SchemeRows } from './scheme-rows'
import './settings.css'
import { Tabs } from 'radix-ui'
import type { ReactNode } from 'react'
import { isAgentId } from '../../shared/protocol/agents'
import { runCommand } from '../commands/run-command'
import { bridge } from '../host/bridge'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { Pick, Switch, Text } from './fields'
import { ShortcutRows } from './shortcut-rows'

function TerminalRows(): ReactNode {
  const {
    theme,
    fontFamily,
    fontSize,
    scrollback,
    cursorStyle = 'block',
    cursorBlink = false,
  } = useHost((state) => state.appearance)
  const { shell, editor } = useHost((state) => state.preferences)
  return (
    <>
      <Pick
        label="Theme"
        path={['theme']}
        value={theme}
        options={{ system: 'As the system', light: 'Light', dark: 'Dark' }}
      />
      <SchemeRows />
      <Text label="Font" path={['fontFamily']} value={fontFamily} placeholder="JetBrains Mono" />
      <Text label="Text size" path={['fontSize']} value={fontSize} isNumber />
      <Pick
        label="Cursor"
        path={['cursorStyle']}
        value={cursorStyle}
        options={{ block: 'Block', bar: 'Bar', underline: 'Underline' }}
      />
      <Switch label="Blink" path={['cursorBlink']} value={cursorBlink} />
      <Text
        label="Scrollback"
        hint="Lines, for panes opened from now on."
        path={['scrollback']}
        value={scrollback}
        isNumber
      />
      <Text
        label="Shell"
        hint="For new panes."
        path={['shell']}
        value={shell}
        placeholder="Your login shell"
      />
      <Text
        label="Editor"
        hint="Opens a path that you click."
        path={['editor']}
        value={editor}
        placeholder="code -g {file}:{line}"
      />
    </>
  )
}

function SessionRows(): ReactNode {
  const preferences = useHost((state) => state.preferences)
  return (
    <>
      <Pick
        label="After a start"
        path={['restore']}
        value={preferences.restore}
        options={{ auto: 'Resume agents', ask: 'Ask first' }}
      />
      {bridge.desktop && (
        <>
          <Switch
            label="Notifications"
            hint="When a pane out of view needs you."
            path={['notifications']}
            value={preferences.notifications}
          />
          <Switch
            label="Keep agents running after Quit"
            hint="At the first Quit, they are resumed in the background."
            path={['keepRunningAfterQuit']}
            value={preferences.keepRunningAfterQuit}
          />
          <Switch label="Start at login" path={['startAtLogin']} value={preferences.startAtLogin} />
        </>
      )}
      <Text
        label="Put idle agents to sleep"
        hint="After this many minutes. Never one with background work."
        path={['sleepAfterMinutes']}
        value={preferences.sleepAfterMinutes}
        placeholder="Never"
        isNumber
      />
      <Switch
        label="Continue after a rate limit"
        hint="When the limit resets, if the agent said when that is."
        path={['continueAfterLimit']}
        value={preferences.continueAfterLimit}
      />
      <Switch
        label="Keep a checkpoint of each turn"
        hint="In a Git repository, so that you can see what a turn changed, and rewind to it."
        path={['checkpoints']}
        value={preferences.checkpoints}
      />
      <Switch
        label="Stay awake while agents work"
        hint="The computer does not sleep. The screen may still go off."
        path={['stayAwake']}
        value={preferences.stayAwake}
      />
      <Switch
        label="Let agents use Reprise"
        hint="Through reprise mcp, they can read panes and History, start tasks and prompt each other."
        path={['mcp']}
        value={preferences.mcp}
      />
      <Switch
        label="Resume with flags that skip permission prompts"
        path={['keepPermissionBypass']}
        value={preferences.keepPermissionBypass}
      />
    </>
  )
}

function AgentRows(): ReactNode {
  const agents = useHost((state) => state.agents)
  const commands = useHost(({ preferences }) => preferences.agentCommands)
  return agents
    .toSorted((a, b) => Number(!a.path) - Number(!b.path))
    .filter(({ id }) => isAgentId(id))
    .map(({ id, name, path }) => {
      const hasSecret = commands[id]?.includes('<secret>')
      const hint = hasSecret
        ? 'It holds a secret; change it in the file.'
        : path
          ? undefined
          : 'Not found.'
      return (
        <Text
          key={id}
          label={name}
          hint={hint}
          path={['agents', id, 'command']}
          value={commands[id] ?? null}
          readOnly={hasSecret}
          placeholder="Its usual command"
        />
      )
    })
}

function KeyRows(): ReactNode {
  const { prefixKey, menuBar, optionAsMeta } = useHost((state) => state.preferences)
  return (
    <>
      <Text
        label="Prefix key"
        hint="Turns on tmux-style keys, such as % to split."
        path={['prefixKey']}
        value={prefixKey}
        placeholder="Such as Ctrl+B"
      />
      {bridge.isMac ? (
        <Switch
          label="Use Option as Meta"
          hint="Option then gives shortcuts, and types no special characters."
          path={['optionAsMeta']}
          value={optionAsMeta}
        />
      ) : (
        bridge.desktop && (
          <Switch
            label="Menu bar"
            hint="It takes the Alt key from terminals."
            path={['menuBar']}
            value={menuBar}
          />
        )
      )}
      <ShortcutRows />
    </>
  )
}

const PAGES = {
  Terminal: TerminalRows,
  Sessions: SessionRows,
  Commands: AgentRows,
  Keys: KeyRows,
  Devices: DeviceRows,
}

export function SettingsDialog({ page = 'Terminal' }: { page?: keyof typeof PAGES }): ReactNode {
  const problem = useHost(({ notices }) => notices.find(({ id }) => id === 'settings')?.message)
  return (
    <Modal
      wide
      title="Settings"
      description={`Changes apply at once, on ${bridge.desktop ? 'this machine' : 'the machine that serves this page'}.`}
      buttons={
        bridge.desktop && (
          <Button onClick={() => runCommand('app.settingsFile')}>Open settings file</Button>
        )
      }
    >
      <Tabs.Root className="settings" defaultValue={page}>
        <Tabs.List className="segments" aria-label="Pages">
          {Object.keys(PAGES).map((name) => (
            <Tabs.Trigger key={name} value={name}>
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {problem && <p className="setting-problem prose tone-warning">{problem}</p>}
        {Object.entries(PAGES).map(([name, Rows]) => (
          <Tabs.Content key={name} value={name}>
            <ul className="rows">
              <Rows />
            </ul>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Modal>
  )
}
