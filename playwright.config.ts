import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  // These run under Wine, with a configuration of their own.
  testIgnore: 'e2e/windows/**',
  timeout: 240_000,
  expect: { timeout: 60_000 },
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: [['list'], ['./e2e/support/not-run-reporter.ts']],
})
