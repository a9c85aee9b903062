// An app that Finder or launchd starts has no locale, and its panes would take text for ASCII.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../contract/programs'

const FALLBACK = 'en_US.UTF-8'

/**
 * A `LANG` for an environment that names no character set, as Terminal gives its shells.
 * @param languageTag the user's language, such as `de-CH`
 */
export function missingLocale(
  env: Environment,
  languageTag = new Intl.DateTimeFormat().resolvedOptions().locale,
  localesFolder = '/usr/share/locale',
): Environment {
  if (env.LC_ALL || env.LC_CTYPE || env.LANG) return {}
  const { language, region } = new Intl.Locale(languageTag).maximize()
  const own = `${language}_${region}.UTF-8`
  // macOS lets any language go with any region, and has locales for few of the pairs.
  return { LANG: existsSync(join(localesFolder, own)) ? own : FALLBACK }
}
