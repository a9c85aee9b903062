// The plugin is named in an extra config file, whose plugins OpenCode adds to the user's own.

import { createHash } from 'node:crypto'
import { dirname, join, relative, resolve } from 'node:path'
import type { AttachRequest, CommandParts, Invocation } from '../../descriptor'
import { findFlag } from '../arguments'
import { isSwitchedOn } from '../environment'
import { readText, unlessMissing, writeIfChanged } from '../files'
import { fieldsOf } from '../loose-json'
import { copyScriptPlugin } from '../script-plugin'
import { parseSettings } from '../settings-files'
import { databaseOf, holdOpenForStart } from './database'
import type { Member } from './member'
import { storeOf } from './store'

type Config = Record<string, unknown> & { plugin?: unknown[] }

/** The user's own extra file, with the paths in it made fit for a copy in another folder. */
function portableConfig(file: string): Config {
  const absolute = (path: string): string => resolve(dirname(file), path)
  const anchor = (plugin: unknown): unknown => {
    if (Array.isArray(plugin)) return [anchor(plugin[0]), ...plugin.slice(1)]
    return typeof plugin === 'string' && plugin.startsWith('.') ? absolute(plugin) : plugin
  }
  const text = unlessMissing(() => readText(file)) ?? ''
  const anchored = text.replace(
    /\{file:(?!~)([^}]+)\}/g,
    (_, path: string) => `{file:${absolute(path).replaceAll('\\', '/')}}`,
  )
  const config = parseSettings(file, anchored, { allowTrailingComma: true })
  const sounds = fieldsOf(fieldsOf(config.attention).sounds)
  for (const [name, path] of Object.entries(sounds))
    if (typeof path === 'string' && /^(?!file:|[~{])\S/.test(path)) sounds[name] = absolute(path)
  return { ...config, plugin: [config.plugin ?? []].flat().map(anchor) }
}

export async function attach(member: Member, request: AttachRequest): Promise<CommandParts> {
  const { folder, cwd, env } = request
  holdOpenForStart(databaseOf(member, storeOf(member, request)))
  // From the config file, so that it is also right inside a container.
  const plugin = `./${relative(folder, copyScriptPlugin(request, 'opencode-plugin/reprise.mjs'))}`
  const variable = `${member.prefix}_TUI_CONFIG`
  const named = env[variable]
  const own = named && resolve(cwd, named)
  const config = own ? portableConfig(own) : {}
  // Launches with different files of their own must not share a copy.
  const mark = own ? `-${createHash('sha256').update(own).digest('hex').slice(0, 12)}` : ''
  const file = join(folder, `tui${mark}.json`)
  const plugins = [...new Set([...(config.plugin ?? []), plugin])]
  writeIfChanged(file, JSON.stringify({ ...config, plugin: plugins }, null, 2))
  return { args: [], env: { [variable]: file } }
}

export function hooksSilenced(
  { name, prefix, parser }: Member,
  { args, env }: Invocation,
): string | null {
  if (env[`${prefix}_DB`] === ':memory:')
    return `With ${prefix}_DB=:memory: ${name} saves nothing. Start it without that variable.`
  const cause =
    findFlag(parser.parse(args), '--pure', '--mini')?.name ??
    (isSwitchedOn(env[`${prefix}_PURE`]) ? `${prefix}_PURE` : null)
  return cause && `${cause} keeps ${name} from loading Reprise's plugin. Start it without ${cause}.`
}
