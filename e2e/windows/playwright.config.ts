import { defineConfig } from '@playwright/test'

export default defineConfig({
  outputDir: '../../test-results',
  timeout: 400_000,
  expect: { timeout: 120_000 },
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
})
