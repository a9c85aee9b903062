// Chromium's sandbox for a plain user who is refused user namespaces, much as on Ubuntu 24.04.
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { textOf } from '../support/files'
import { processesOf } from '../support/processes'
import { checkout, runProgram } from '../support/reprise'
import { quote } from '../support/ssh/account'
import { expect, installs, type Laptop, test } from './laptop'

/** Runs a command that must be refused. @returns the one line that it says to run */
async function lineFrom(laptop: Laptop, command: string): Promise<string> {
  const printed = await laptop.sh(`if ${command} 2>&1; then exit 1; fi`)
  expect(printed).toContain('user namespaces')
  expect(printed).not.toContain('FATAL')
  const lines = printed.split('\n').filter((line) => line.startsWith('  sudo '))
  expect(lines, printed).toHaveLength(1)
  return lines[0]
}

function runWithSudo(laptop: Laptop, line: string): Promise<void> {
  return laptop.asRoot(`sudo() { "$@"; }\n${line}`)
}

/** How many process namespaces a process is in. */
function depthOf(pid: number): number {
  const [, pids = ''] = /^NSpid:\s+(.*)/m.exec(textOf(`/proc/${pid}/status`)) ?? []
  return pids.split(/\s+/).length
}

/** Pages are forked from a zygote, whose title they may keep. A sandbox gives them a process namespace. */
async function expectWindow(laptop: Laptop, page: 'sandboxed' | 'not sandboxed'): Promise<void> {
  await laptop.sh(`timeout 200 xdotool search --sync --limit 1 --name 'Reprise$'`)
  const isPage = (title: string): boolean =>
    /--type=(zygote|renderer)/.test(title) && !/--no-zygote-sandbox|chrome-sandbox/.test(title)
  const kinds = async () =>
    (await processesOf(laptop.own.machine.home))
      .filter(({ argv }) => isPage(argv.join(' ')))
      .map(({ pid }) => (depthOf(pid) > depthOf(process.pid) ? 'sandboxed' : 'not sandboxed'))
  await expect.poll(async () => [...new Set(await kinds())]).toEqual([page])
}

/** Outside the home, whose files the test's machine keeps handing back to the user. */
async function makeUsersFolder(
  laptop: Laptop,
  folder: string,
  mountOptions = 'suid',
): Promise<void> {
  const options = `${mountOptions},uid=${laptop.own.uid}`
  await laptop.asRoot(
    `mkdir ${quote(folder)} && mount -t tmpfs -o ${options} apps ${quote(folder)}`,
  )
}

async function unpack(laptop: Laptop, folder: string, mountOptions?: string): Promise<void> {
  await makeUsersFolder(laptop, folder, mountOptions)
  await laptop.sh(`tar -xzf ${installs}/reprise.tar.gz -C ${quote(folder)}`)
  laptop.path = quote(join(folder, 'reprise/bin'))
}

const PLACES: Record<string, [folder: string, mountOptions?: string]> = {
  'in a plain folder': ['/opt/apps'],
  'on a path with a space': ['/opt/my apps'],
  'on a nosuid mount': ['/opt/apps', 'nosuid'],
}

for (const [where, place] of Object.entries(PLACES)) {
  test(`the tarball ${where} prints the line that makes its sandbox work @privileged`, async ({
    laptop,
  }) => {
    await unpack(laptop, ...place)
    await laptop.refuseUserNamespaces()
    // A host that answers is no sign that the window has opened.
    await laptop.sh('reprise host start')
    await runWithSudo(laptop, await lineFrom(laptop, 'reprise'))
    await laptop.sh('reprise .')
    await expectWindow(laptop, 'sandboxed')
  })
}

test('the .deb needs no such line @privileged', async ({ laptop }) => {
  await laptop.asRoot(`dpkg --no-triggers --install ${installs}/reprise.deb`)
  await laptop.refuseUserNamespaces()
  await laptop.sh('reprise .')
  await expectWindow(laptop, 'sandboxed')
})

test('where no helper can work, no line is promised, and the sandbox goes only when asked @privileged', async ({
  laptop,
}) => {
  await unpack(laptop, '/opt/apps')
  await laptop.refuseUserNamespaces()
  const printed = await laptop.sh('if setpriv --no-new-privs reprise 2>&1; then exit 1; fi')
  expect(printed).toMatch(/its helper cannot work from here.*REPRISE_NO_SANDBOX=1/)
  expect(printed).not.toContain('sudo')
  await laptop.sh('REPRISE_NO_SANDBOX=1 setpriv --no-new-privs reprise .')
  await expectWindow(laptop, 'not sandboxed')
})

test('npm start and npm run dev print that line, and then open the window @privileged', async ({
  laptop,
}) => {
  test.slow()
  const { home } = laptop.own.machine
  const electron = dirname(
    JSON.parse(readFileSync(join(checkout, 'out/runtime.json'), 'utf8')).path,
  )
  const copy = `mkdir ${home}/checkout && { git ls-files && echo node_modules; } | tar -cT - | tar -xC ${home}/checkout
    cp -a ${quote(electron)} ${home}/electron`
  expect(await runProgram(['sh', '-ec', copy], { cwd: checkout })).toMatchObject({ status: 0 })
  await laptop.refuseUserNamespaces()
  await makeUsersFolder(laptop, '/opt/apps')
  await laptop.sh('mv ~/electron /opt/apps')
  const npm = `env REPRISE_CACHE=$HOME/cache ELECTRON_OVERRIDE_DIST_PATH=/opt/apps/electron npm --prefix ~/checkout`
  const line = await lineFrom(laptop, `${npm} start`)
  expect(await lineFrom(laptop, `${npm} run dev`)).toBe(line)
  await runWithSudo(laptop, line)
  for (const script of ['start', 'dev']) {
    await laptop.sh(
      `setsid -f ${npm} run ${script} -- --disable-gpu </dev/null >~/${script}.log 2>&1`,
    )
    await expectWindow(laptop, 'sandboxed')
    await laptop.own.powerOff()
  }
})
