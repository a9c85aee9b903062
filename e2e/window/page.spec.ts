import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/window'

test('the page has no Node, runs no foreign code and goes nowhere', async ({
  desktop,
  machine,
}) => {
  const window = await desktop.launch(machine.project)
  const { page, app } = window
  const shell = await window.focusedPane()

  const globals = await page.evaluate(() =>
    ['require', 'process', 'Buffer', 'module'].filter((name) => name in globalThis),
  )
  expect(globals).toEqual([])
  const preferences = await app.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  })

  // The test's own mock stands in for somewhere else.
  const elsewhere = machine.model.url
  const refused = await page.evaluate(async (address) => {
    const violation = (attempt: () => unknown): Promise<string> =>
      new Promise((resolve) => {
        const report = (event: SecurityPolicyViolationEvent): void =>
          resolve(event.effectiveDirective)
        document.addEventListener('securitypolicyviolation', report, { once: true })
        attempt()
      })
    const inline = Object.assign(document.createElement('script'), { text: 'window.ran = true' })
    return [
      await violation(() => document.head.append(inline)),
      await violation(() => setTimeout('window.ran = true')),
      await violation(() => fetch(address).catch(() => {})),
      await violation(() => Object.assign(new Image(), { src: address })),
    ]
  }, elsewhere)
  expect(refused).toEqual(['script-src-elem', 'script-src', 'connect-src', 'img-src'])
  expect(await page.evaluate(() => 'ran' in globalThis)).toBe(false)
  expect(await page.evaluate((address) => open(address), elsewhere)).toBeNull()
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied')

  await shell.run(`mkdir '<img src=x> title' && cd "$_"`)
  await expect(shell.header).toContainText('<img src=x> title')

  const wasStopped = await app.evaluate(({ webContents }, address) => {
    const [contents] = webContents.getAllWebContents()
    return new Promise((resolve) => {
      contents.once('will-navigate', (event) => resolve(event.defaultPrevented))
      void contents.executeJavaScript(`location.href = ${JSON.stringify(address)}`)
    })
  }, elsewhere)
  expect(wasStopped).toBe(true)
})

// Sends its queries, then counts the replies up to a key that the test types afterwards.
const COUNT_REPLIES = String.raw`
stty -echo -icanon
printf '\e[6n\e[c\e[?u\e]11;?\aasked-%s\n' "$1"
IFS= read -r -d '!' replies
stty sane
count() { grep -aoP "$1" <<<"$replies" | wc -l; }
echo "$1: $(count '\[\d+;\d+R') $(count '\[\?[\d;]+c') $(count '\[\?\d+u') $(grep -aoP 'rgb:\K\w\w' <<<"$replies" | xargs)."
`

test('a query gets exactly one reply, in the colours of the theme, across a reload', async ({
  desktop,
  machine,
}) => {
  writeFileSync(join(machine.project, 'count-replies'), COUNT_REPLIES)
  const window = await desktop.launch(machine.project)
  const shell = await window.focusedPane()

  for (const [theme, red] of [
    ['light', 'ff'],
    ['dark', '10'],
  ] as const) {
    await window.page.emulateMedia({ colorScheme: theme })
    await expect(window.page.locator('html')).toHaveAttribute('data-theme', theme)
    await shell.run(`bash count-replies ${theme}`)
    await expect(shell.screen).toContainText(`asked-${theme}`)
    await window.page.reload()
    await expect(shell.screen).toContainText(`asked-${theme}`)
    await shell.expectFocused()
    await window.page.keyboard.type('!')
    await expect(shell.screen).toContainText(`${theme}: 1 1 1 ${red}.`)
  }
})
