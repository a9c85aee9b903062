// Chromium's sandbox for a plain user who is refused user namespaces, much as on Ubuntu 24.04.
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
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

/** A sandboxed page is in a process namespace of its own, so it has a second pid. */
async function expectWindow(laptop: Laptop, page: 'sandboxed' | 'not sandboxed'): Promise<void> {
  await laptop.sh(`timeout 200 xdotool search --sync --limit 1 --name 'Reprise$'`)
  const pidCounts = async () =>
    (await processesOf(laptop.own.machine.home))
      .filter(({ argv }) => argv.join(' ').includes('--type=renderer'))
      .map(({ pid }) => /^NSpid:\s+(.*)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])
      .map((pids) =>
        String(pids).split(/\s+/).length > ownDepth() ? 'sandboxed' : 'not sandboxed',
      )
  await expect.poll(async () => [...new Set(await pidCounts())]).toEqual([page])
}

function ownDepth(): number {
  return String(/^NSpid:\s+(.*)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]).split(/\s+/)
    .length
}

async function unpack(laptop: Laptop, folder: string): Promise<void> {
  await laptop.sh(
    `mkdir -p ${quote(folder)} && tar -xzf ${installs}/reprise.tar.gz -C ${quote(folder)}`,
  )
  laptop.path = quote(join(folder, 'reprise/bin'))
}

const PLACES: Record<string, (laptop: Laptop) => Promise<string>> = {
  'in a plain folder': async ({ own }) => join(own.machine.home, 'apps'),
  'on a path with a space': async ({ own }) => join(own.machine.home, 'my apps'),
  async 'on a nosuid mount'(laptop) {
    await laptop.asRoot('mkdir /opt/apps && mount -t tmpfs -o nosuid,mode=777 apps /opt/apps')
    return '/opt/apps'
  },
}

for (const [where, folderFor] of Object.entries(PLACES)) {
  test(`the tarball ${where} prints the line that makes its sandbox work @privileged`, async ({
    laptop,
  }) => {
    await unpack(laptop, await folderFor(laptop))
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
  await unpack(laptop, join(laptop.own.machine.home, 'apps'))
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
  const npm = `env REPRISE_CACHE=$HOME/cache ELECTRON_OVERRIDE_DIST_PATH=$HOME/electron npm --prefix ~/checkout`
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
