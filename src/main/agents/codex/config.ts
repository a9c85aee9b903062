// Codex's settings are TOML, both in `config.toml` and in `-c KEY=VALUE` flags.
import { join } from 'node:path'
import { parse, stringify } from 'smol-toml'
import type { Flag } from '../kit/arguments'
import { textOrEmpty } from '../kit/files'
import type { Fields } from '../kit/loose-json'

function parseOrNull(text: string): Fields | null {
  try {
    return parse(text)
  } catch {
    return null
  }
}

/** Empty when the file is missing or invalid. Codex reports an invalid file itself. */
export function configIn(store: string): Fields {
  return parseOrNull(textOrEmpty(join(store, 'config.toml'))) ?? {}
}

/** What a `-c` flag sets; null for other flags. Codex takes a value that is not TOML as a string. */
export function overrideIn({ name, values }: Flag): { key: string; value: unknown } | null {
  const [, key, text = ''] = /^([^=]*)=(.*)$/s.exec(values[0] ?? '') ?? []
  if (name !== '--config' || key === undefined) return null
  const value = parseOrNull(`value=${text}`)?.value ?? text.trim().replace(/^["']+|["']+$/g, '')
  return { key: key.trim(), value }
}

/** A quoted string for a `-c` flag, whose inline tables smol-toml has no call to write. */
export function tomlString(text: string): string {
  return stringify({ value: text }).slice('value = '.length).trimEnd()
}
