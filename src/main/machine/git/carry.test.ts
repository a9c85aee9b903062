import { join } from 'node:path'
import { expect, test } from 'vitest'
import { catchUp, openCarried, readBundle, refOfParcel, writeBundle } from './carry'
import { folderAt, repository } from './test-support/repository'

type Folder = ReturnType<typeof folderAt>
let parcels = 0

async function send(from: Folder, to: ReturnType<typeof repository>) {
  const request = { paneId: 'p', parcel: `m${++parcels}`, haves: [] }
  const file = join(to.home, request.parcel)
  const carried = await writeBundle(await from.checkout(), request, file)
  await readBundle((await to.checkout()).git, file, refOfParcel('p', 'arrived'), carried)
  return carried
}

async function move(from: Folder, to: ReturnType<typeof repository>) {
  const carried = await send(from, to)
  return folderAt((await openCarried(await to.checkout(), carried)).root, to.env)
}

const workIn = ({ git }: Folder) => [git('status', '-s'), git('diff', '--cached'), git('diff')]

test('what is staged arrives staged, also in a worktree that the pane returns to', async () => {
  const [here, there] = [repository(), repository()]
  here.commit({ half: 'first\n', gone: 'gone\n', old: 'renamed\n', '.gitignore': '*.log\n' })
  const task = await here.task('fix')
  for (const name of ['half', 'forced.log', 'né w']) task.write(name, 'staged\n')
  task.git('add', '--force', '.')
  task.git('rm', 'gone')
  task.git('mv', 'old', 'new')
  task.write('half', 'not staged\n')
  task.write('untracked', 'untracked\n')
  const left = await send(task, there)
  const away = await move(task, there)
  expect(workIn(away)).toEqual(workIn(task))

  away.git('add', 'untracked')
  expect(await catchUp(await task.checkout(), 'p', left.commit, await send(away, here))).toBe(true)
  expect(workIn(task)).toEqual(workIn(away))
})

test('a repository with no commit gains none, and its first arrives beside the folder that it left', async () => {
  const [here, there] = [repository(), repository()]
  for (const name of ['staged', 'untracked']) here.write(name, name)
  here.git('add', 'staged')
  const before = workIn(here)
  const away = await move(here, there)
  expect(workIn(away)).toEqual(before)
  expect(away.git('branch')).toBe('')

  away.commit({}, 'Begin')
  const back = await move(away, here)
  expect(back.git('log', '--format=%s')).toBe('Begin\n')
  expect(workIn(here)).toEqual(before)
})

test('a branch is marked as moved only once', async () => {
  const [here, there] = [repository(), repository()]
  here.commit({ a: 'a' })
  const again = await move(await move(here, there), there)
  expect(again.git('branch', '--show-current')).toBe('main-moved-2\n')
})
