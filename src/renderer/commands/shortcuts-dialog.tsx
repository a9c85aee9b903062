import { isOffered } from './offered'
import './shortcuts.css'
import type { ReactNode } from 'react'
import { COMMAND_GROUPS, COMMANDS, commandsIn } from '../../shared/window/commands'
import { keysOf } from '../host/keys'
import { Modal } from '../ui/modal'

export function ShortcutsDialog(): ReactNode {
  return (
    <Modal title="Keyboard shortcuts" description="Every other key goes to the terminal." wide>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: with the focus in it, the keys scroll it. */}
      <div className="shortcuts" tabIndex={0}>
        {COMMAND_GROUPS.map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {commandsIn(group)
                .filter(isOffered)
                .filter(keysOf)
                .map((id) => (
                  <div key={id}>
                    <dt>{COMMANDS[id].label.replace('…', '')}</dt>
                    <dd>
                      <kbd>{keysOf(id)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  )
}
