import { type ReactNode, useRef } from 'react'
import { MAX_SCHEME_BYTES } from '../../shared/protocol/uploads'
import { settingsOfScheme, type ThemeName } from '../../shared/terminal/schemes'
import { showInfo } from '../base/toast-store'
import { askHost } from '../host/connection'
import { useHost } from '../host/store'
import { schemesFor } from '../theme/palettes'
import { Button } from '../ui/button'
import { useRequest } from '../ui/use-request'
import { Pick, Words } from './fields'

function SchemeChoice({ theme }: { theme: ThemeName }): ReactNode {
  const appearance = useHost((state) => state.appearance)
  const names = [...schemesFor(theme, appearance).keys()]
  const chosen = appearance[`${theme}Scheme`] ?? ''
  const isKnown = chosen === '' || names.includes(chosen)
  return (
    <Pick
      label={`Colours when ${theme}`}
      hint={isKnown ? undefined : `There is no ${theme} scheme "${chosen}".`}
      path={[`${theme}Scheme`]}
      value={isKnown ? chosen : ''}
      options={{ '': "Reprise's own", ...Object.fromEntries(names.map((name) => [name, name])) }}
    />
  )
}

async function importScheme(file: File): Promise<void> {
  if (file.size > MAX_SCHEME_BYTES)
    throw new Error(
      `${file.name} is over ${MAX_SCHEME_BYTES / 1024} KiB, and so is no colour scheme.`,
    )
  const base64 = btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(
      '',
    ),
  )
  const { name, theme } = await askHost('scheme.import', { fileName: file.name, base64 })
  showInfo(`"${name}" is now the scheme for when the window is ${theme}.`)
}

function ImportedScheme({ name }: { name: string }): ReactNode {
  const appearance = useHost((state) => state.appearance)
  const { run, problem } = useRequest()
  const remove = async (): Promise<void> => {
    for (const path of settingsOfScheme(name, appearance)) await askHost('settings.set', { path })
  }
  return (
    <li>
      <div className="setting">
        <Words label={name} hint="A scheme that you imported." />
        <Button aria-label={`Remove ${name}`} onClick={() => run(remove)}>
          Remove
        </Button>
      </div>
      {problem && <div className="setting-problem">{problem}</div>}
    </li>
  )
}

export function SchemeRows(): ReactNode {
  const { schemes = {} } = useHost((state) => state.appearance)
  const picker = useRef<HTMLInputElement>(null)
  const { run, problem } = useRequest()
  const take = (input: HTMLInputElement): void => {
    const [file] = input.files ?? []
    if (file) run(() => importScheme(file))
    // So that the same file can be chosen again, once it is mended.
    input.value = ''
  }
  return (
    <>
      <SchemeChoice theme="dark" />
      <SchemeChoice theme="light" />
      {Object.keys(schemes).map((name) => (
        <ImportedScheme key={name} name={name} />
      ))}
      <li>
        <div className="setting">
          <Words label="Another scheme" hint="From a file of Ghostty or iTerm2." />
          <Button onClick={() => picker.current?.click()}>Import…</Button>
          <input ref={picker} type="file" hidden onChange={({ target }) => take(target)} />
        </div>
        {problem && <div className="setting-problem">{problem}</div>}
      </li>
    </>
  )
}
