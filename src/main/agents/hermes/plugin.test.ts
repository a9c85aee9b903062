import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import type { ManagedHooksRequest } from '../descriptor'
import { put, scratchFolder } from '../test-support'
import { enablePlugin, withoutPlugin } from './config-edit'
import { managedHooks } from './plugin'

const resources = fileURLToPath(new URL('../../../../resources/host', import.meta.url))

describe('the edit', () => {
  const CONFIGS = [
    '',
    '# Only a comment',
    '---\n',
    'model: x',
    'model:   x   # spaced\n\n# The end\n',
    'prompt: |\n  two\n\n  lines\n\n',
    'model: x\n...\n',
    '{"model": "x"}',
    'plugins:\nmodel: x\n',
    'plugins: # none yet\nmodel: x\n',
    'plugins: ~\n',
    'plugins: {}\n',
    'plugins:\n    disabled:\n    - noisy\n\n# Next\nmodel: x\n',
    'plugins:\n  enabled:\n  disabled: []\n',
    'plugins:\n  enabled: []\n',
    'plugins: {enabled: [mine, "yours"]}\n',
    'plugins:\n  enabled:\n  # Why\n  - mine # this one\n  # - off\nmodel: x\n',
    'plugins:\n  enabled:\n    - mine',
    'plugins: {enabled: [old]}\nplugins: {enabled: [new]}\n',
  ]
  const asSaved = (text: string): string[] => [text, text.replaceAll('\n', '\r\n')]
  const enabledIn = (text: string): unknown => parse(text, { uniqueKeys: false }).plugins.enabled

  test.each(CONFIGS.flatMap(asSaved))('is made and taken back exactly in %j', (original) => {
    const { text, edit } = enablePlugin(original)
    expect(enabledIn(text)).toContain('reprise')
    expect(/(?<!\r)\n/.test(text)).toBe(!original.includes('\r\n') && text.includes('\n'))
    expect(withoutPlugin(text, edit)).toBe(original)
  })

  test.each(CONFIGS.flatMap(asSaved))('keeps the byte order mark before %j', (original) => {
    const env = { HOME: scratchFolder() }
    const config = put(join(env.HOME, '.hermes', 'config.yaml'), `\uFEFF${original}`)
    managedHooks.install({ env, stores: [], resources })
    expect(readFileSync(config, 'utf8')).toBe(`\uFEFF${enablePlugin(original).text}`)
    managedHooks.remove({ env, stores: [], resources })
    expect(readFileSync(config, 'utf8')).toBe(`\uFEFF${original}`)
  })

  test.each([
    ['plugins:\n  enabled:\n  - a\n  - reprise\n  - b\n', 'plugins:\n  enabled:\n  - a\n  - b\n'],
    ['plugins:\n  enabled: [a, "reprise"] # ok\n', 'plugins:\n  enabled: [a] # ok\n'],
    ['plugins: {enabled: [reprise, a, reprise]}', 'plugins: {enabled: [a]}'],
  ])('is cut out of %j, which was rewritten since', (rewritten, expected) => {
    expect(withoutPlugin(rewritten, enablePlugin('').edit)).toBe(expected)
  })

  test('spares a plugin that was added under it', () => {
    const { text, edit } = enablePlugin('model: x\n')
    expect(enabledIn(withoutPlugin(`${text}    - later\n`, edit))).toEqual(['later'])
  })

  test.each([
    'plugins: [a]\n',
    'plugins:\n  enabled: all\n',
    'plugins:\n  enabled: &shared [a]\nother: *shared\n',
    'base: &base {enabled: [a]}\nplugins:\n  <<: *base\n',
    'just text\n',
  ])('is refused where it would change more: %j', (original) => {
    expect(() => enablePlugin(original)).toThrow('not a plain list')
  })
})

describe('the managed plugin', () => {
  function setUp(): { root: string; config: string; request: ManagedHooksRequest } {
    const HOME = scratchFolder()
    const root = join(HOME, '.hermes')
    mkdirSync(root)
    const request = { env: { HOME }, stores: [], resources }
    return { root, config: join(root, 'config.yaml'), request }
  }

  test('covers every profile, later ones too, and leaves nothing behind', () => {
    const { root, config, request } = setUp()
    put(config, '# Mine\nplugins:\n  enabled: [mine]\n')
    put(join(root, 'plugins', 'mine', 'plugin.yaml'), 'name: mine\n')
    const [later, custom] = [join(root, 'profiles', 'later'), scratchFolder()]
    request.stores.push(custom, join(root, 'profiles', 'deleted'))
    managedHooks.install(request)
    mkdirSync(later, { recursive: true })
    expect(managedHooks.status(request).map((store) => store.installed)).toEqual([
      true,
      true,
      false,
    ])

    const installed = [root, custom, later].map((store) => ({
      store,
      installed: true,
      problem: null,
    }))
    expect(managedHooks.install(request)).toEqual(installed)
    expect(managedHooks.status(request)).toEqual(installed)

    managedHooks.remove(request)
    expect(readFileSync(config, 'utf8')).toBe('# Mine\nplugins:\n  enabled: [mine]\n')
    expect([join(root, 'plugins'), later, custom].map((each) => readdirSync(each))).toEqual([
      ['mine'],
      [],
      [],
    ])
  })

  test('keeps a symlink and the mode, and writes nothing the second time', () => {
    const { config, request } = setUp()
    const target = put(join(scratchFolder(), 'dotfiles.yaml'), 'model: x\n', 0o640)
    symlinkSync(target, config)
    managedHooks.install(request)
    const { ino, mode } = statSync(target)
    managedHooks.install(request)
    expect(lstatSync(config).isSymbolicLink()).toBe(true)
    expect([statSync(target).ino, mode & 0o777]).toEqual([ino, 0o640])
    expect(readFileSync(target, 'utf8')).toContain('reprise')
  })

  test.each([
    ['not valid YAML', Buffer.from('model: [x\n')],
    ['carriage return', Buffer.from('# Mine\rplugins: {enabled: [mine]}\r')],
    ['not UTF-8', Buffer.from('# café\n', 'latin1')],
    ['not UTF-8', Buffer.from('\uFEFFmodel: x\n', 'utf16le')],
    ['plugins.disabled', Buffer.from('plugins:\n  disabled: [reprise]\n')],
  ])('reports "%s" and goes on to the next profile', (problem, content) => {
    const { root, config, request } = setUp()
    put(config, content)
    mkdirSync(join(root, 'profiles', 'work'), { recursive: true })
    expect(managedHooks.install(request)).toMatchObject([
      { installed: false, problem: expect.stringContaining(problem) },
      { installed: true },
    ])
    expect(readFileSync(config)).toEqual(content)
    expect(existsSync(join(root, 'plugins'))).toBe(false)
  })

  test("leaves someone else's plugin of the same name alone", () => {
    const { root, request } = setUp()
    const manifest = put(join(root, 'plugins', 'reprise', 'plugin.yaml'), 'name: theirs\n')
    expect(managedHooks.install(request)[0]?.problem).toContain("not Reprise's plugin")
    managedHooks.remove(request)
    expect(readFileSync(manifest, 'utf8')).toBe('name: theirs\n')
  })
})
