// The checks that every system's implementation must pass, on real processes. They use no test
// framework, so that they can be bundled and run on a system that has only Node.
import { deepEqual, equal, notEqual, ok } from 'node:assert/strict'
import { once } from 'node:events'
import { mkdirSync, rmSync } from 'node:fs'
import { basename, isAbsolute, join } from 'node:path'
import type { Platform } from './platform'
import { until, Workbench } from './workbench'

type Check = (bench: Workbench, platform: Platform) => Promise<void>

const AWKWARD_WORDS = ['two words', 'é 日本', 'say "hi"', "it's", 'a&b %PATH% $HOME', 'C:\\a b\\']
/** macOS rounds a start down to a second, and Linux works it out from the time since the boot. */
const START_SLACK_MS = 2000

const LOOKING: Record<string, Check> = {
  async 'a process has its parent, its exact arguments and its start'(bench, { processes }) {
    const before = Date.now()
    const [child] = await bench.start(AWKWARD_WORDS)
    equal(child.parent, process.pid)
    deepEqual(child.argv.slice(2), AWKWARD_WORDS)
    const startDate = processes.startDate(child)
    ok(startDate > before - START_SLACK_MS && startDate < Date.now() + START_SLACK_MS)
    const own = await bench.look(process.pid)
    ok(own && own.startOrder <= child.startOrder)
    equal((await bench.look(child.pid))?.started, child.started)
  },

  async 'its folder and variables are exact, with spaces and accents'(bench, { processes }) {
    const [{ pid }] = await bench.start([], { FLAVOUR: 'sea salt=é A=b' })
    equal(await processes.cwd(pid), bench.folder)
    equal((await processes.environment(pid))?.FLAVOUR, 'sea salt=é A=b')
  },

  async 'nothing is told of a process that has gone'(bench, { processes }) {
    const [{ pid }, child] = await bench.start()
    child.kill('SIGKILL')
    await once(child, 'exit')
    await until('it has left the table', async () => (await bench.look(pid)) === null)
    equal(await processes.cwd(pid), null)
    equal(await processes.environment(pid), null)
    equal(await processes.openFiles(pid), null)
  },

  async 'a snapshot gives one answer, however often it is asked'(bench, { processes, control }) {
    const [first] = await bench.start()
    const snapshot = processes.snapshot()
    const listed = await snapshot.list()
    const [second] = await bench.start()
    await control.kill([first])
    await bench.untilGone(first)
    equal((await snapshot.get(first.pid))?.started, first.started)
    equal(await snapshot.get(second.pid), null)
    deepEqual(await snapshot.list(), listed)
  },

  async 'what is not known is null, never 0'(_bench, { processes }) {
    const all = await processes.snapshot().list()
    ok(all.some(({ pid }) => pid === process.pid))
    equal(new Set(all.map(({ pid }) => pid)).size, all.length)
    for (const { pid, group, session, foregroundGroup, started, startOrder } of all) {
      for (const id of [pid, group, session, foregroundGroup]) ok(id === null || id > 0, `${pid}`)
      ok(started !== '' && Number.isFinite(startOrder), `${pid}`)
    }
  },

  async 'the boot has a name that holds'(_bench, { processes }) {
    const name = await processes.bootId()
    ok(name)
    equal(await processes.bootId(), name)
  },
}

const ENDING: Record<string, Check> = {
  async 'a pid with another start time is left alone'(bench, { control }) {
    const [[bystander], [marker]] = [await bench.start(), await bench.start()]
    const earlier = { pid: bystander.pid, started: `${bystander.started}0` }
    await control.askToStop(earlier, 'SIGTERM', null)
    await control.hangUp([earlier], null)
    await control.kill([earlier, marker])
    await bench.untilGone(marker)
    equal((await bench.look(bystander.pid))?.started, bystander.started)
  },

  async 'a program that is asked to stop can finish'(bench, { control }) {
    const running = await bench.startInTerminal(`process.stdin.resume()
      for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => process.exit(7))`)
    ok(await control.askToStop(running.process, 'SIGTERM', running.terminal))
    deepEqual(await running.exited, { code: 7, signal: null })
  },

  async 'a program that ignores every request is still ended'(bench, { control }) {
    const running = await bench.startInTerminal(
      `for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => {})`,
    )
    await control.askToStop(running.process, 'SIGTERM', running.terminal)
    ok(await bench.look(running.process.pid))
    await control.kill([running.process])
    await bench.untilGone(running.process)
    notEqual((await running.exited).code, 0)
  },
}

const TERMINALS: Record<string, Check> = {
  async 'a terminal carries text both ways, and then the exit status'(bench) {
    const running = await bench.startInTerminal(`process.stdin.once('data', (line) => {
      note('heard', String(line).trim())
      process.stdout.write('naïve-answer', () => process.exit(3))
    })`)
    running.terminal.type('café\r')
    equal(await bench.noted('heard'), 'café')
    deepEqual(await running.exited, { code: 3, signal: null })
    ok(running.output().includes('naïve-answer'), running.output())
  },

  async "a terminal's session holds its descendants, and no other process"(bench) {
    const inner = JSON.stringify(bench.script(`note('inner', process.pid)`))
    const running = await bench.startInTerminal(
      `require('node:child_process').spawn(process.execPath, [${inner}], { stdio: 'inherit' })`,
    )
    const { pid } = running.process
    const [[outside], child] = [await bench.start(), await bench.processNoted('inner')]
    deepEqual([running.process.session, running.process.foregroundGroup], [pid, pid])
    deepEqual([child.parent, child.session, child.group], [pid, pid, pid])
    equal(child.ignoresHangup, false)
    notEqual(outside.session, pid)
  },
}

const PLACES: Record<string, Check> = {
  async 'the private socket answers only while it listens'(bench, { places, socket }) {
    const key = `contract-${basename(bench.folder).slice(-6)}`
    const runtime = join(places.runtimeRoot(), key)
    const place = { runtime, socket: places.socketAddress(runtime, key) }
    equal(await socket.connect(place), null)
    const stop = await socket.listen(
      place,
      () => mkdirSync(runtime, { recursive: true, mode: 0o700 }),
      (client) => client.on('error', () => {}).pipe(client),
    )
    try {
      places.checkRuntimeRoot(places.runtimeRoot())
      const client = await socket.connect(place)
      ok(client)
      client.write('hello')
      equal(String(await once(client, 'data')), 'hello')
      client.destroy()
    } finally {
      stop()
      rmSync(runtime, { recursive: true, force: true })
    }
    await until('nothing answers', async () => !(await socket.connect(place))?.destroy())
  },

  async 'the default folders are full paths'(_bench, { places }) {
    for (const folder of Object.values(places.defaultFolders({}))) ok(isAbsolute(folder), folder)
  },
}

/** Each check by its name. A check rejects when it fails, and ends what it started. */
export function contractChecks(platform: Platform): [string, () => Promise<void>][] {
  return Object.entries({ ...LOOKING, ...ENDING, ...TERMINALS, ...PLACES }).map(([name, check]) => [
    name,
    async () => {
      const bench = new Workbench(platform)
      try {
        await check(bench, platform)
      } finally {
        await bench.dispose()
      }
    },
  ])
}
