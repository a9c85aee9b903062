import { expect, test, type WindowsReprise } from './support/reprise'
import { HOME, PWSH } from './support/wine'

/** Under Wine, MSYS's bash crashes when it forks, so no agent can be typed into it. */
const SHELLS = {
  cmd: { program: 'cmd.exe', status: 'echo ended%errorlevel%' },
  PowerShell: { program: PWSH, status: 'echo "ended$LASTEXITCODE"' },
}
const CLAUDE = 'C:\\tools\\npm\\claude.cmd'

/** Agents' screens are garbled under Wine, so the model is asked what it got. */
async function say(reprise: WindowsReprise, pane: string, text: string): Promise<string> {
  await reprise.untilStatus(pane, 'idle')
  await reprise.enter(pane, text)
  await expect.poll(() => reprise.machine.model.requestFor(text)).toBeTruthy()
  await reprise.untilStatus(pane, 'idle')
  await expect
    .poll(async () => (await reprise.readiness(pane))?.argv?.join(' '))
    .toContain('--resume')
  await reprise.call('pane.turns', { pane })
  return reprise.machine.model.conversationFor(text)
}

async function openShell(reprise: WindowsReprise, program: string): Promise<string> {
  await reprise.start()
  const pane = await reprise.open([program])
  await reprise.untilText(pane, /[>$#]\s*$/m)
  return pane
}

for (const [name, { program, status }] of Object.entries(SHELLS)) {
  test(`Claude Code typed into ${name} comes back with its turn, flag and folder`, async ({
    reprise,
    machine,
  }) => {
    const cwd = machine.folder('project\\sub folder')
    const pane = await openShell(reprise, program)
    await reprise.enter(pane, 'cd "sub folder"')
    await reprise.until(pane, { cwd })
    await reprise.enter(pane, 'claude --no-such-flag')
    await reprise.untilText(pane, 'unknown option')
    await reprise.enter(pane, status)
    await reprise.untilText(pane, 'ended1')

    await reprise.enter(pane, 'claude --model other-model --append-system-prompt "a&b c"')
    await reprise.until(pane, { agent: 'claude', status: 'idle', unprotected: null })
    // Only a hook names the session before the first prompt.
    await reprise.until(pane, { sessionId: expect.any(String) })
    await say(reprise, pane, 'remember walrus')
    const { sessionId } = await reprise.pane(pane)
    expect(JSON.stringify(machine.model.requestFor('remember walrus'))).toContain('a&b c')
    expect(await reprise.json('pane', 'turns', pane)).toMatchObject([{ prompt: 'remember walrus' }])

    await reprise.reboot()
    const restored = await reprise.untilRestore(pane, 'confirmed')
    expect(restored).toMatchObject({ sessionId, cwd })
    expect(restored.readiness.argv).toContain('a&b c')
    expect(await say(reprise, pane, 'recall it')).toContain('remember walrus')
    expect(machine.model.requestFor('recall it')?.model).toBe('other-model')
  })

  test(`in ${name}, a command that is no conversation gets its words, and gives its status`, async ({
    reprise,
    wine,
  }) => {
    wine.write('C:\\other\\gemini.cmd', '@node "%~dp0\\echo.cjs" %*\r\n')
    wine.write(
      'C:\\other\\echo.cjs',
      "console.log(process.argv.slice(2).join('+')); process.exitCode = 5",
    )
    reprise.env.WINEPATH = `C:\\other;${wine.env.WINEPATH}`
    const pane = await openShell(reprise, program)
    await reprise.enter(pane, 'gemini mcp add -- "a & b" c,d')
    await reprise.untilText(pane, 'mcp+add+--+a & b+c,d')
    await reprise.untilText(pane, /c,d[^+]*project>\s*$/)
    await reprise.enter(pane, status)
    await reprise.untilText(pane, 'ended5')
    expect(await reprise.pane(pane)).toMatchObject({ agent: null })
  })

  test(`in ${name}, only hooks tell of a quit, which leaves a plain shell`, async ({ reprise }) => {
    // The shims must carry these characters in any code page.
    reprise.env.REPRISE_HOME = `${HOME}\\Zoë's état 日本`
    const pane = await openShell(reprise, program)
    await reprise.enter(pane, 'claude')
    await reprise.until(pane, { agent: 'claude' })
    await say(reprise, pane, 'remember walrus')
    await reprise.enter(pane, '/exit')
    await reprise.until(pane, { agent: null, status: 'shell' })
  })
}

test("PowerShell keeps the user's profile and prompt, and its policy stops no agent", async ({
  reprise,
  wine,
}) => {
  wine.write(
    `${HOME}\\Documents\\PowerShell\\profile.ps1`,
    'function prompt { "mine $? $LASTEXITCODE>" }\nSet-ExecutionPolicy Restricted -Scope Process -Force\n',
  )
  const pane = await openShell(reprise, PWSH)
  await reprise.enter(pane, 'cmd /c exit 7')
  await reprise.untilText(pane, 'mine False 7>')
  await reprise.enter(pane, 'claude')
  await reprise.until(pane, { agent: 'claude', status: 'idle' })
})

test('an agent typed by its full path is followed without hooks', async ({ reprise }) => {
  const pane = await openShell(reprise, 'cmd.exe')
  await reprise.enter(pane, `${CLAUDE} --model other-model`)
  await reprise.until(pane, { agent: 'claude' })
  await say(reprise, pane, 'remember walrus')

  await reprise.reboot()
  await reprise.untilRestore(pane, 'confirmed')
  expect(await say(reprise, pane, 'recall it')).toContain('remember walrus')
})

test('a pane is not ready while an agent that cannot be followed runs in it', async ({
  reprise,
  wine,
}) => {
  const script = wine.write(
    'C:\\other\\node_modules\\@google\\gemini-cli\\index.js',
    'setInterval(() => {}, 1000)',
  )
  const pane = await openShell(reprise, 'cmd.exe')
  await reprise.enter(pane, `node ${script}`)
  await expect
    .poll(() => reprise.readiness(pane))
    .toMatchObject({ ready: false, reason: 'not-resumable' })
})
