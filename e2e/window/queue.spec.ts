// Writing an agent's next prompts in the window.
import { inspectBothSizes, inspectView } from '../support/accessibility'
import { createMachine } from '../support/machine'
import type { MockModel, ModelRequest } from '../support/mock-model'
import { type AppWindow, test as base, expect } from '../support/window'

/** Each turn uses 1,000 tokens. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  machine: async ({}, use) => {
    const usage = { input_tokens: 900, output_tokens: 100 }
    const machine = await createMachine({
      async ownAnswer(request) {
        const word = wordOf(request)
        return word ? { content: `noted ${word}`, usage } : undefined
      },
    })
    await use(machine)
    await machine.dispose()
  },
})

const wordOf = ({ prompt, tools }: ModelRequest) =>
  tools.length > 0 ? [...prompt.matchAll(/remember (\w+)/g)].at(-1)?.[1] : undefined

function queueOf({ page }: AppWindow) {
  const panel = page.getByRole('dialog', { name: 'Queue' })
  const rows = panel.getByRole('listitem')
  const box = panel.getByRole('textbox', { name: 'Next prompt' })
  return {
    ...{ panel, rows, box },
    editor: panel.getByRole('textbox', { name: 'Edit the prompt' }),
    press: (row: string, name: string) =>
      rows.filter({ hasText: row }).getByRole('button', { name, exact: true }).press('Enter'),
    async add(text: string) {
      await expect(box).toBeFocused()
      await page.keyboard.insertText(text)
      await page.keyboard.press('Enter')
      await expect(box).toHaveValue('')
    },
  }
}

/** The words of the turns that reached the model, in order. */
const wordsSent = ({ requests }: MockModel) => requests.flatMap((request) => wordOf(request) ?? [])

test('prompts are written, edited, moved, dropped and timed while the agent works', async ({
  desktop,
  machine: { model, project },
  reprise,
}) => {
  const window = await desktop.launch(project)
  const { keyboard } = window.page
  await window.focusedPane()
  const pane = window.pane(await reprise.open(['claude']))
  const held = model.hold('remember first')
  await reprise.prompt(pane.id, 'remember first')
  await held.requested
  await pane.expectFocused()

  const queue = queueOf(window)
  await window.shortcut('agent.queue')
  const long = `remember otter ${'and so on '.repeat(30)}to the end`
  for (const text of [long, 'remember heron', 'remember later']) await queue.add(text)
  await expect(pane.queueStrip).toContainText(/Queued: remember otter.*\+2.*to end its turn/)
  const { height } = (await pane.element.locator('.terminal-slot').boundingBox()) ?? {}

  await queue.press('otter', 'Edit')
  await expect(queue.editor).toHaveValue(long)
  await queue.editor.fill(long.replace('otter', 'stoat'))
  await keyboard.press('Enter')
  await expect(queue.editor).toBeHidden()
  await queue.press('heron', 'Move up')
  await expect(queue.rows).toHaveText([/heron/, /stoat/, /later/])
  await queue.press('stoat', 'Drop')
  await expect(queue.rows).toHaveText([/heron/, /later/])
  await window.button('Undo').press('Enter')
  await expect(queue.rows).toHaveText([/heron/, /stoat/, /later/])
  await queue.press('later', 'Set a time')
  await queue.panel.getByLabel('Send at').fill('2001-01-01T10:00')
  await keyboard.press('Enter')
  await expect(queue.panel.getByRole('alert')).toContainText('still to come')
  await queue.panel.getByLabel('Send at').fill('2099-01-01T10:00')
  await keyboard.press('Enter')
  await expect(queue.rows).toHaveText([/heron$/, /stoat.*…$/, /laterJan 1, 10:00/])
  await inspectView(window, 'queue')

  held.release()
  await expect(pane.queueStrip).toContainText(/^Queued for Jan 1, 10:00.*: remember later$/)
  await expect(pane.screen).toContainText('noted stoat')
  await queue.press('later', 'Set a time')
  await window.button('Remove time').press('Enter')
  await expect(pane.screen).toContainText('noted later')
  expect(wordsSent(model)).toEqual(['first', 'heron', 'stoat', 'later'])
  expect(model.requestFor('stoat')?.prompt).toContain('to the end')
  await expect(pane.queueStrip).toHaveText('Nothing queued')
  expect(await pane.element.locator('.terminal-slot').boundingBox()).toMatchObject({ height })
  await expect(pane.header).toContainText('4K tokens')
  await keyboard.press('Escape')
  await pane.expectFocused()
})

test('typed text outlasts Esc, a refusal, an edit that comes too late and a reboot @long', async ({
  desktop,
  machine: { model, project },
  reprise,
}) => {
  let window = await desktop.launch(project)
  await window.focusedPane()
  const id = await reprise.open(['claude'], { name: 'Fix login' })
  const held = model.hold('remember first')
  await reprise.prompt(id, 'remember first')
  await held.requested
  await window.pane(id).expectFocused()

  let queue = queueOf(window)
  await window.shortcut('agent.queue')
  await queue.add('remember otter')
  await queue.add('remember heron')
  await window.button('Pause queue').click()
  await expect(window.pane(id).queueStrip).toContainText('Paused.')
  await inspectBothSizes(window, 'paused')
  await queue.press('heron', 'Drop')
  await queue.box.fill('/clear the table')
  await window.page.keyboard.press('Enter')
  await expect(queue.panel.getByRole('alert')).toContainText('as a command')
  await window.page.keyboard.press('Escape')
  await window.pane(id).expectFocused()
  await inspectBothSizes(window, 'strip')
  await window.button('Resume queue').click()

  await window
    .pane(id)
    .queueStrip.getByRole('button', { name: /^Queued/ })
    .click()
  await expect(queue.box).toHaveValue('/clear the table')
  await queue.press('otter', 'Edit')
  await queue.editor.fill('remember stoat')
  held.release()
  await expect(queue.rows).toContainText('sent or dropped before your change was saved')
  await expect(queue.editor).toBeFocused()
  await inspectView(window, 'too-late')
  await expect(window.pane(id).screen).toContainText('noted otter')
  await reprise.untilStatus(id, 'idle')

  await window.draftSaved('remember stoat')
  await desktop.powerOff()
  window = await desktop.launch()
  queue = queueOf(window)
  await window.pane(id).queueStrip.getByRole('button', { name: 'Unsent draft' }).click()
  await expect(queue.box).toHaveValue('/clear the table')
  await window.button('Queue as a new prompt').click()
  await expect(window.pane(id).screen).toContainText('noted stoat')
  expect(wordsSent(model)).toEqual(['first', 'otter', 'stoat'])
})
