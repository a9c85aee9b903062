import { RotateCcw } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { COMMAND_IDS, COMMANDS, type CommandId } from '../../shared/window/commands'
import { keysOfPress } from '../../shared/window/shortcuts'
import { isOffered } from '../commands/offered'
import { keysOf } from '../host/keys'
import { useHost } from '../host/store'
import { Button, IconButton } from '../ui/button'
import { useSetting } from './fields'

function ShortcutRow({ id }: { id: CommandId }): ReactNode {
  const { save, problem } = useSetting(['shortcuts', id])
  const shortcuts = useHost(({ preferences }) => preferences.shortcuts)
  const [isListening, setListening] = useState(false)
  const label = COMMANDS[id].label.replace('…', '')
  const onKeyDown = (event: KeyboardEvent): void => {
    const keys = event.key === 'Backspace' ? null : (keysOfPress(event.nativeEvent) ?? undefined)
    if (!isListening || keys === undefined) return
    event.preventDefault()
    setListening(false)
    save(keys)
  }
  return (
    <li>
      <div className="setting">
        <span className="grow">{label}</span>
        {id in shortcuts && (
          <IconButton icon={RotateCcw} label={`Reset ${label}`} onClick={() => save(undefined)} />
        )}
        <Button
          aria-description={label}
          onClick={() => setListening(true)}
          onBlur={() => setListening(false)}
          onKeyDown={onKeyDown}
        >
          {isListening ? 'Press keys, or Backspace for none' : (keysOf(id) ?? 'None')}
        </Button>
      </div>
      {problem}
    </li>
  )
}

export function ShortcutRows(): ReactNode {
  return COMMAND_IDS.filter(isOffered).map((id) => <ShortcutRow key={id} id={id} />)
}
