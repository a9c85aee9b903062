// A remote host's panes on a phone.
import { mergeTests } from '@playwright/test'
import { test as browserTest, button, expect, PHONE } from '../support/browser'
import { test as remoteTest } from '../support/remote'
import { RemoteDriver } from '../support/remote-driver'

const test = mergeTests(browserTest, remoteTest)

test('a remote conversation is read to its start, and a lost link is told @long', async ({
  browsers,
  remote,
  reprise,
}) => {
  const box = new RemoteDriver(reprise, remote)
  await reprise.start()
  await box.add()
  const pane = await box.open(['claude'])
  await reprise.remember(pane, 'otter')
  const page = await browsers.pair(PHONE)
  await page.goto(new URL(`#pane=${pane}`, page.url()).href)
  const conversation = page.getByRole('region', { name: 'Conversation' })
  await expect(conversation).toContainText('noted otter')
  // Long enough for several pages.
  for (const word of ['heron', 'lynx', 'vole']) {
    await page.getByLabel('Reply').fill(`remember ${word}\n${'and more '.repeat(4000)}`)
    await button(page, 'Send').tap()
    await expect(conversation).toContainText(`noted ${word}`)
  }
  await expect(button(page, 'Show earlier')).toBeVisible()
  await expect(async () => {
    await button(page, 'Show earlier').tap({ timeout: 1000 })
    await expect(conversation).toContainText('remember otter', { timeout: 2000 })
  }).toPass()
  await expect(conversation.getByText(/^noted /)).toHaveText(
    ['otter', 'heron', 'lynx', 'vole'].map((word) => `noted ${word}`),
  )

  await button(page, 'Terminal').tap()
  await expect(button(page, 'Esc')).toBeVisible()
  await remote.link.cut()
  await expect(page.getByText('while box is out of reach')).toBeVisible()
  await expect(button(page, 'Esc')).toBeHidden()
  await remote.link.restore()
  await expect(button(page, 'Esc')).toBeVisible()
})
