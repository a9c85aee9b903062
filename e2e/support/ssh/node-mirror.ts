// A mirror of Node's downloads on loopback, with the tests' Node 22 packed as an official build is.
import { once } from 'node:events'
import { copyFileSync, mkdirSync, realpathSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { create as createTar } from 'tar'
import { sha256 } from '../../../src/main/remote/install/bundle'
import { NODE_VERSION } from '../../../src/main/remote/install/node-build'
import { writeFile } from '../files'
import { node22 } from '../reprise'
import { LOOPBACK } from './link'

export const NODE_FOLDER = `node-${NODE_VERSION}-${process.platform}-${process.arch}`

/** An official build is one file. The tests' Node may need the libraries that it came with. */
export const NODE_LIBRARIES = join(dirname(realpathSync(node22)), '../lib')

/** Under `/good` it is honest, and under `/tampered` the archive has a byte too many. */
export async function startNodeMirror(scratch: string) {
  mkdirSync(join(scratch, NODE_FOLDER, 'bin'), { recursive: true })
  copyFileSync(node22, join(scratch, NODE_FOLDER, 'bin/node'))
  writeFile(join(scratch, NODE_FOLDER, 'README.md'), '# Node.js\n')
  const archive = await createTar({ cwd: scratch, gzip: { level: 1 } }, [NODE_FOLDER]).concat()
  const name = `${NODE_FOLDER}.tar.gz`
  const sums = `${'0'.repeat(64)}  ${NODE_FOLDER}.tar.xz\n${sha256(archive)}  ${name}\n`
  const files: Record<string, string | Buffer> = {
    [`/good/${NODE_VERSION}/SHASUMS256.txt`]: sums,
    [`/good/${NODE_VERSION}/${name}`]: archive,
    [`/tampered/${NODE_VERSION}/SHASUMS256.txt`]: sums,
    [`/tampered/${NODE_VERSION}/${name}`]: Buffer.concat([archive, Buffer.alloc(1)]),
  }
  const server = createServer(({ url = '' }, response) => {
    response.statusCode = url in files ? 200 : 404
    response.end(files[url])
  })
  await once(server.listen(0, LOOPBACK).unref(), 'listening')
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  }
}
