import { ChevronRight } from 'lucide-react'
import { ContextMenu, DropdownMenu } from 'radix-ui'
import { type ReactElement, type ReactNode, useRef } from 'react'
import { returnFocus } from './return-focus'

export interface MenuAction {
  label: string
  keys?: string
  /** Why it cannot be chosen now. */
  disabled?: string
  run(): void
}

export type MenuEntry = MenuAction | { label: string; entries: MenuEntry[] } | 'separator'

type Kit = typeof DropdownMenu | typeof ContextMenu

interface EntriesProps {
  kit: Kit
  /** Called only while the menu is open, so a closed menu costs nothing. */
  entries(): MenuEntry[]
  choose(action: MenuAction): void
}

function Entry({
  entry,
  kit,
  choose,
}: Omit<EntriesProps, 'entries'> & { entry: MenuEntry }): ReactNode {
  if (entry === 'separator') return <kit.Separator className="menu-separator" />
  if ('entries' in entry) {
    return (
      <kit.Sub>
        <kit.SubTrigger className="menu-item">
          {entry.label}
          <ChevronRight />
        </kit.SubTrigger>
        <kit.Portal>
          <kit.SubContent className="menu" sideOffset={4} alignOffset={-5} collisionPadding={8}>
            <Entries kit={kit} entries={() => entry.entries} choose={choose} />
          </kit.SubContent>
        </kit.Portal>
      </kit.Sub>
    )
  }
  const aside = entry.disabled ?? entry.keys
  return (
    <kit.Item className="menu-item" disabled={!!entry.disabled} onSelect={() => choose(entry)}>
      {entry.label}
      {aside && <span className="menu-aside">{aside}</span>}
    </kit.Item>
  )
}

function Entries({ entries, ...shared }: EntriesProps): ReactNode {
  let separators = 0
  return entries().map((entry) => (
    <Entry key={entry === 'separator' ? separators++ : entry.label} entry={entry} {...shared} />
  ))
}

/** Runs the choice after the menu has closed, so that the two never fight over the focus. */
function useChoice(): { choose(action: MenuAction): void; onClosed(event: Event): void } {
  const chosen = useRef<MenuAction>(null)
  return {
    choose: (action) => {
      chosen.current = action
    },
    onClosed: (event) => {
      event.preventDefault()
      returnFocus()
      chosen.current?.run()
      chosen.current = null
    },
  }
}

interface MenuProps {
  entries(): MenuEntry[]
  children: ReactElement
}

/** Opens below the button that it wraps. */
export function ButtonMenu({ entries, children }: MenuProps): ReactNode {
  const { choose, onClosed } = useChoice()
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          loop
          onCloseAutoFocus={onClosed}
        >
          <Entries kit={DropdownMenu} entries={entries} choose={choose} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

export function RightClickMenu({ entries, children }: MenuProps): ReactNode {
  const { choose, onClosed } = useChoice()
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" collisionPadding={8} loop onCloseAutoFocus={onClosed}>
          <Entries kit={ContextMenu} entries={entries} choose={choose} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  )
}
