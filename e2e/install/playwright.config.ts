import { defineConfig } from '@playwright/test'

export default defineConfig({
  testMatch: '*.install.ts',
  outputDir: '../../test-results',
  timeout: 400_000,
  expect: { timeout: 60_000 },
  workers: 2,
  fullyParallel: true,
  reporter: 'list',
})
