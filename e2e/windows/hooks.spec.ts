import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { windowsHooks } from '../../src/main/platform/windows/hooks'
import { expect, test } from './support/reprise'
import { BASH, BUNDLE, HOME, NODE, PWSH, type Wine } from './support/wine'

const FOLDER = `${HOME}\\Zoë's hooks & (more)`
const PAYLOAD = { prompt: 'é 日本 "a&b" %PATH%' }
const POWERSHELL = [PWSH, '-NoProfile', '-Command']
const RUNNERS = {
  'no shell': ['cmd.exe', ...(windowsHooks.hookFields('').args ?? [])],
  PowerShell: [...POWERSHELL, windowsHooks.forward('')],
  "PowerShell, from the user's config": [...POWERSHELL, windowsHooks.standingForward('powershell')],
  cmd: ['cmd.exe', '/d', '/s', '/c', windowsHooks.forward('')],
  "cmd, from the user's config": ['cmd.exe', '/d', '/c', windowsHooks.standingForward('cmd')],
  bash: [BASH, '-c', windowsHooks.standingForward('bash')],
}

/** Runs one hook, as an agent does. @returns the agent's pid */
async function runHook(wine: Wine, runner: string[], url: string): Promise<string> {
  wine.write(`${FOLDER}\\forward.cmd`, wine.read(`${BUNDLE}\\resources\\hooks\\forward.cmd`))
  const agent = wine.write(
    `${HOME}\\agent.cjs`,
    `const [program, ...args] = ${JSON.stringify(runner)}
    const input = ${JSON.stringify(JSON.stringify(PAYLOAD))}
    // PowerShell under Wine needs a console, which a hidden window gives it.
    const options = { input, windowsHide: true }
    const { status, stdout } = require('child_process').spawnSync(program, args, options)
    console.log(process.pid, status, stdout.length)`,
  )
  const env = {
    ...windowsHooks.variables(FOLDER, BUNDLE),
    ...{ REPRISE_RUNTIME: NODE, REPRISE_LAUNCH: 'token', REPRISE_PANE: 'p1' },
    ...{ REPRISE_HOOK_URL: url, REPRISE_SPOOL: FOLDER },
  }
  const { stdout, stderr } = await wine.run([NODE, agent], { env })
  expect(stdout, stderr).toMatch(/^\d+ 0 0\n$/)
  return stdout.split(' ')[0] as string
}

for (const [name, runner] of Object.entries(RUNNERS)) {
  test(`a hook arrives whole through ${name}, with the agent's pid`, async ({ wine }) => {
    const heard: unknown[] = []
    const server = createServer(async (request, response) => {
      heard.push({ ...request.headers, body: await json(request) })
      response.end()
    })
    await once(server.listen(0, '127.0.0.1').unref(), 'listening')
    const { port } = server.address() as AddressInfo
    const pid = await runHook(wine, runner, `http://127.0.0.1:${port}/v1/hook`)
    server.close()
    expect(heard).toMatchObject([
      {
        authorization: 'Bearer token',
        'x-reprise-pid': pid,
        'x-reprise-event': expect.any(String),
        body: PAYLOAD,
      },
    ])
  })
}

test('with no host, a hook is left in the spool', async ({ wine }) => {
  const pid = await runHook(wine, RUNNERS['no shell'], '')
  const [file] = readdirSync(wine.path(FOLDER)).filter((name) => /^p1\..*\.event$/.test(name))
  const [heading, body = ''] = wine.read(`${FOLDER}\\${file}`).split('\n')
  expect(heading).toMatch(new RegExp(`^token ${pid} \\S+$`))
  expect(JSON.parse(body)).toEqual(PAYLOAD)
})

test('text stays text through batch files', async ({ reprise, wine }) => {
  const words = ['a&b', '%PATH%', '"a" and "b"', 'c:\\d e\\', '^!é', '']
  const noted = `${FOLDER}\\noted.json`
  wine.write(
    `${FOLDER}\\note.cjs`,
    `require('fs').writeFileSync(__dirname + '/noted.json', JSON.stringify(process.argv.slice(2)))`,
  )
  const shim = wine.write(`${FOLDER}\\shim.cmd`, '@node "%~dp0\\note.cjs" %*\r\n')
  const own = wine.write(`${FOLDER}\\own.cmd`, '@set A=1\r\n@node "%~dp0note.cjs" %*\r\n')
  await reprise.start()

  await reprise.open([shim, ...words, 'two\nlines'])
  await expect.poll(() => wine.read(noted)).toBe(JSON.stringify([...words, 'two\nlines']))
  await reprise.open([own, ...words])
  await expect.poll(() => wine.read(noted)).toBe(JSON.stringify(words))
  await expect(reprise.open([own, 'two\nlines'])).rejects.toThrow('a new line')
})

test("ask reaches Claude Code through npm's shim, named in the settings", async ({
  reprise,
  machine,
}) => {
  const prompt = 'say a&b %PATH% "c"\nand more'
  reprise.writeSettings({ agents: { claude: { command: 'C:\\tools\\npm\\claude.cmd' } } })
  await reprise.start()
  const first = await reprise.run(['cmd.exe', '/c', 'claude', '-p'], { input: 'remember walrus' })
  expect(first.status, first.stderr).toBe(0)
  await reprise.json('ask', '--continue', prompt)
  const conversation = machine.model.conversationFor('say a&b')
  expect(conversation).toContain('remember walrus')
  expect(conversation).toContain(prompt)
})
