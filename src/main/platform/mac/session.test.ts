// What a Mac's session gives or withholds: a locale and the Keychain.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { keychainWarnings } from './keychain'
import { missingLocale } from './locale'

test("an app with no locale gets the user's language in UTF-8, where macOS has it", () => {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-locales-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const name of ['de_CH', 'ja_JP', 'zh_TW']) mkdirSync(join(folder, `${name}.UTF-8`))
  const tags = ['de-CH', 'ja', 'zh-Hant', 'en-NL', 'und']
  expect(tags.map((tag) => missingLocale({ LANG: '' }, tag, folder).LANG)).toEqual(
    ['de_CH', 'ja_JP', 'zh_TW', 'en_US', 'en_US'].map((name) => `${name}.UTF-8`),
  )
})

test.each(['LANG', 'LC_CTYPE', 'LC_ALL'])("the user's own %s is left alone", (name) => {
  expect(missingLocale({ [name]: 'C' })).toEqual({})
})

async function checkKeychain(session, securityStatus) {
  const asked = []
  const warnings = await keychainWarnings(async (program) => {
    asked.push(basename(program))
    const isSession = program.endsWith('launchctl')
    return { status: isSession ? 0 : securityStatus, output: `${session}\n`, complaint: '' }
  })
  return { asked, warnings }
}

test('a Keychain that is locked outside the desktop is warned of, with the way out', async () => {
  expect((await checkKeychain('Background', 36)).warnings.join()).toContain('unlock-keychain')
  expect((await checkKeychain('Background', 0)).warnings).toEqual([])
})

test('a desktop session is never asked, since that may open a dialog', async () => {
  expect(await checkKeychain('Aqua', 36)).toEqual({ asked: ['launchctl'], warnings: [] })
})
