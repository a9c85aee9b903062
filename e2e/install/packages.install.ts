import { chownSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { READY_TEXT } from '../support/machine'
import { expect, installs, type Laptop, test } from './laptop'

const INSTALLERS: Record<string, (laptop: Laptop) => Promise<unknown>> = {
  async tarball(laptop) {
    laptop.path = join(laptop.own.machine.home, 'bin')
    await laptop.sh(`
      mkdir ~/bin ~/'my apps'
      tar -xzf ${installs}/reprise.tar.gz -C ~/'my apps'
      ln -s '../my apps/reprise/bin/reprise' ~/bin`)
  },
  deb: (laptop) => laptop.asRoot(`dpkg --no-triggers --install ${installs}/reprise.deb`),
  // On the tests' Node 22, where the command needs no Electron.
  async 'npm pack'(laptop) {
    laptop.path = `${installs}/pack/bin`
  },
  // On the system's Node, which may be older.
  async 'git URL'(laptop) {
    laptop.path = `${installs}/git/bin:/usr/bin`
  },
}

async function startInWindow(laptop: Laptop): Promise<void> {
  await laptop.sh('reprise . && reprise pane new --name mine -- claude')
  await laptop.sh(`reprise pane wait mine --text '${READY_TEXT.claude}'`)
  await laptop.sh('reprise pane wait mine --status idle')
  await laptop.typeInWindow('remember wal')
  await laptop.sh("reprise pane wait mine --text 'remember wal'")
  await laptop.say('mine', 'rus', 'noted walrus')
}

for (const [kind, install] of Object.entries(INSTALLERS)) {
  test(`from the ${kind}, the selftest passes @privileged`, async ({ laptop }) => {
    await install(laptop)
    expect(await laptop.sh('reprise selftest --timeout 200 >&2 && echo passed')).toBe('passed\n')
  })

  test(`from the ${kind}, a conversation here and one over SSH outlast a reboot @privileged`, async ({
    laptop,
    makeRemote,
  }) => {
    await install(laptop)
    expect(await laptop.sh('id -u')).not.toBe('0\n')
    await startInWindow(laptop)
    const { mode, pid } = await laptop.json('host status')
    expect(mode).toBe('app')
    expect(await laptop.sh(`cat /proc/${pid}/cmdline`)).not.toContain('--no-sandbox')

    const server = await makeRemote()
    chownSync(join(dirname(server.clientConfig), 'identity'), laptop.own.uid, laptop.own.uid)
    await laptop.json(`remote add box ${server.destination} -- -F ${server.clientConfig}`)
    await laptop.json('pane new --host box --cwd project --name far -- claude')
    await laptop.say('far', 'remember heron', 'noted heron')

    await server.powerOff()
    await server.powerOn()
    await laptop.reboot()
    await laptop.sh('reprise pane wait mine --restore confirmed')
    expect(await laptop.recall('mine')).toContain('remember walrus')
    await laptop.sh('reprise pane wait far --restore confirmed')
    expect(await laptop.recall('far', server.machine.model)).toContain('remember heron')
  })
}

/** A new conversation has to be heard of by a hook, and then come back. */
async function expectHooksAndRecordsToHold(laptop: Laptop): Promise<void> {
  const { sessionId } = await laptop.pane('mine')
  await laptop.sh('reprise pane send mine /clear --enter')
  await expect.poll(async () => (await laptop.pane('mine')).sessionId).not.toBe(sessionId)
  await laptop.say('mine', 'remember otter', 'noted otter')
  await laptop.reboot()
  await laptop.sh('reprise pane wait mine --restore confirmed')
  const conversation = await laptop.recall('mine')
  expect(conversation).toContain('remember otter')
  expect(conversation).not.toContain('walrus')
}

test('an app that is moved while an agent runs loses nothing @privileged', async ({ laptop }) => {
  await INSTALLERS.tarball(laptop)
  await startInWindow(laptop)
  await laptop.sh(`mv ~/'my apps' ~/moved && ln -sf ~/moved/reprise/bin/reprise ~/bin`)
  await expectHooksAndRecordsToHold(laptop)
})

test('a newer .deb goes in while an agent runs, and agents work once it is removed @privileged', async ({
  laptop,
}) => {
  await INSTALLERS.deb(laptop)
  const entry = '/usr/share/applications/reprise.desktop'
  await laptop.sh(`desktop-file-validate ${entry} && $(sed -n 's/^Exec=//p' ${entry})`)
  await laptop.json('hooks install hermes')
  await startInWindow(laptop)

  const version = (await laptop.sh('reprise --version')).trim()
  const tree = join(laptop.own.machine.root, 'newer')
  await laptop.asRoot(`
    dpkg-deb --raw-extract ${installs}/reprise.deb ${tree}
    cd ${tree}/opt/reprise/resources/app
    sed -i 's/"${version}"/"99.0.0"/g' package.json out/*/*.cjs out/host/bundle.json
    sed -i 's/^Version:.*/Version: 99.0.0/' ${tree}/DEBIAN/control
    dpkg-deb -Znone --build ${tree} ${tree}.deb
    dpkg --no-triggers --install ${tree}.deb`)
  expect(await laptop.sh('reprise --version')).toBe('99.0.0\n')
  expect((await laptop.json('host status')).version).toBe(version)
  await expectHooksAndRecordsToHold(laptop)
  expect((await laptop.json('host status')).version).toBe('99.0.0')

  await laptop.json('hooks remove')
  await laptop.expectAgentsToWork('unhooked')
  await laptop.sh('reprise hooks install hermes && reprise host stop')
  await laptop.asRoot('dpkg --no-triggers --purge reprise && [ ! -e /opt/reprise ]')
  await laptop.sh('! command -v reprise && rm -r ~/.local/state/reprise')
  await laptop.expectAgentsToWork('uninstalled')
})
