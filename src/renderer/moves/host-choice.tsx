import type { ReactNode } from 'react'
import { LOCAL_HOST } from '../../shared/protocol/state'

export function hostLabel(host: string): string {
  return host === LOCAL_HOST ? 'this machine' : host
}

interface HostChoiceProps {
  label: string
  hosts: string[]
  host: string
  onChoose(host: string): void
}

export function HostChoice({ label, hosts, host, onChoose }: HostChoiceProps): ReactNode {
  return (
    <label className="stack">
      <span>{label}</span>
      <select className="field" value={host} onChange={(event) => onChoose(event.target.value)}>
        {hosts.map((name) => (
          <option key={name} value={name}>
            {name === LOCAL_HOST ? 'This machine' : name}
          </option>
        ))}
      </select>
    </label>
  )
}

interface CloneFieldProps {
  folder: string
  onChange(folder: string): void
}

/** Reports when the user leaves it or presses Enter, since each value is looked at over the link. */
export function CloneField({ folder, onChange }: CloneFieldProps): ReactNode {
  return (
    <label className="stack">
      <span>Its clone there</span>
      <input
        className="field"
        placeholder="Found or made by Reprise"
        defaultValue={folder}
        onBlur={({ target }) => onChange(target.value.trim())}
        onKeyDown={({ key, currentTarget }) =>
          key === 'Enter' && onChange(currentTarget.value.trim())
        }
      />
    </label>
  )
}
