// Web Push, through a stand-in for the push service on loopback. No real service is used.
import { createECDH, createPublicKey, randomBytes, verify } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import ece from 'http_ece'
import { Asker } from '../support/asking'
import { button, expect, PHONE, test } from '../support/browser'
import { WebClient } from '../support/web-client'

/** Whether the header holds a token for the service, signed with the key that it names. */
function isSigned(authorization: string, audience: string): boolean {
  const [, head, claims, signature, key] = authorization.match(/^vapid t=(.*)\.(.*)\.(.*), k=(.*)$/)
  const point = Buffer.from(key, 'base64url')
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((part) =>
    part.toString('base64url'),
  )
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } })
  const holds = verify(
    'sha256',
    Buffer.from(`${head}.${claims}`),
    { key: publicKey, dsaEncoding: 'ieee-p1363' },
    Buffer.from(signature, 'base64url'),
  )
  return holds && JSON.parse(Buffer.from(claims, 'base64url').toString()).aud === audience
}

test('a push decrypts, holds none of the conversation, and leads to the pane', async ({
  browsers,
  reprise,
}) => {
  const pushes = []
  let status = 201
  const service = createServer(async (request, response) => {
    pushes.push({ authorization: request.headers.authorization, body: await buffer(request) })
    response.writeHead(status).end()
  })
    .listen(0, '127.0.0.1')
    .unref()
  await once(service, 'listening')
  const origin = `http://127.0.0.1:${service.address().port}`
  const [privateKey, auth] = [createECDH('prime256v1'), randomBytes(16).toString('base64url')]
  const subscription = {
    endpoint: `${origin}/one`,
    keys: { p256dh: privateKey.generateKeys('base64url'), auth },
  }

  const web = await WebClient.start(reprise)
  const page = await browsers.pair({ ...PHONE, permissions: ['notifications'] }, 'reply')
  // Chromium would subscribe with its maker's service.
  const subscribeWithStandIn = () =>
    page.evaluate((given) => {
      PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        window.serverKey = applicationServerKey
        return { toJSON: () => given }
      }
    }, subscription)
  await subscribeWithStandIn()
  await button(page, 'This device').click()
  await button(page, 'Turn on').click()
  await expect(page.getByRole('alert')).toContainText('is not a push service that Reprise knows')
  await reprise.json('web', 'start', '--push-service', origin)
  await button(page, 'Turn on').click()
  await expect(page.getByText('Notifications are on')).toBeVisible()

  await reprise.reboot()
  const asker = await Asker.open(reprise, 'claude')
  const question = await asker.askToRun('touch private-plans')
  await expect.poll(() => pushes.length).toBe(1)
  // A pane that is opened elsewhere does not take the page, which would mark it as seen.
  await expect(page.getByRole('region', { name: 'This device' })).toBeVisible()
  const [{ authorization, body }] = pushes
  expect(isSigned(authorization, origin)).toBe(true)
  expect(authorization).toContain(`k=${await page.evaluate('serverKey')}`)
  const data = ece.decrypt(body, { version: 'aes128gcm', privateKey, authSecret: auth }).toString()
  expect(JSON.parse(data)).toEqual({ headline: 'Claude Code needs you', pane: asker.pane })

  const [worker] = page.context().serviceWorkers()
  await worker.evaluate((pushed) => {
    registration.showNotification = async (title, { data }) => {
      self.shown = { title, data, close() {} }
    }
    dispatchEvent(new PushEvent('push', { data: pushed }))
  }, data)
  expect(await worker.evaluate('shown.title')).toBe('Claude Code needs you')
  await worker.evaluate(
    () =>
      void dispatchEvent(
        Object.assign(new Event('notificationclick'), { notification: self.shown, waitUntil() {} }),
      ),
  )
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText(
    'touch private-plans',
  )
  const opened = await page.context().newPage()
  await opened.goto(`${web.url}#pane=${asker.pane}`)
  await expect(button(opened, 'Allow')).toBeVisible()
  await page.context().close()

  status = 410
  await asker.answer(question, 'allow')
  await expect
    .poll(() => reprise.json('web', 'devices'))
    .toMatchObject([{ takesPush: false, pushProblem: expect.stringContaining('has ended') }])
})
