import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import type { Command } from 'commander'
import { HostError } from '../../shared/protocol/messages'
import { MAX_SCHEME_BYTES } from '../../shared/protocol/uploads'
import { BUILT_IN_SCHEMES, settingsOfScheme, themeOf } from '../../shared/terminal/schemes'
import { type CommonOptions, connect, print, table, verb } from './support'

export function addSchemeVerbs(program: Command): void {
  const group = program.command('scheme').description("the terminals' colours")

  verb(group, 'list', 'list the colour schemes').action(async (options: CommonOptions) => {
    const { schemes, darkScheme, lightScheme } = (await (await connect()).call('state.get', {}))
      .appearance
    const listed = Object.entries({ ...BUILT_IN_SCHEMES, ...schemes }).map(([name, palette]) => ({
      name,
      theme: themeOf(palette),
      isChosen: name === darkScheme || name === lightScheme,
      palette,
    }))
    print(
      options,
      listed,
      table([
        ['NAME', 'THEME', 'FROM', ''],
        ...listed.map(({ name, theme, isChosen }) => [
          name,
          theme,
          Object.hasOwn(schemes ?? {}, name) ? 'imported' : 'built in',
          isChosen ? 'chosen' : '',
        ]),
      ]),
    )
  })

  verb(group, 'import <file>', 'add and choose a scheme of Ghostty or iTerm2').action(
    async (file: string, options: CommonOptions) => {
      const found = statSync(file, { throwIfNoEntry: false })
      if (!found?.isFile())
        throw new HostError(
          'not-found',
          found ? `"${file}" is not a file.` : `There is no file "${file}".`,
        )
      if (found.size > MAX_SCHEME_BYTES)
        throw new HostError(
          'invalid',
          `${file} is over ${MAX_SCHEME_BYTES / 1024} KiB, and so is no colour scheme.`,
        )
      const added = await (await connect()).call('scheme.import', {
        fileName: basename(file),
        base64: readFileSync(file, 'base64'),
      })
      print(
        options,
        added,
        `"${added.name}" is now the scheme for when the window is ${added.theme}.`,
      )
    },
  )

  verb(group, 'remove <name>', 'remove a scheme that you imported').action(
    async (name: string, options: CommonOptions) => {
      const client = await connect()
      const { appearance } = await client.call('state.get', {})
      if (!Object.hasOwn(appearance.schemes ?? {}, name))
        throw new HostError(
          'not-found',
          `You have imported no scheme "${name}". Those that are built in cannot be removed.`,
        )
      for (const path of settingsOfScheme(name, appearance))
        await client.call('settings.set', { path })
      print(options, { name }, `"${name}" is removed.`)
    },
  )
}
