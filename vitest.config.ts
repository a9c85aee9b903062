import { defineConfig } from 'vitest/config'

export default defineConfig({
  // By default two cores get one worker, and these tests spend much of their time waiting.
  test: { include: ['src/**/*.test.ts'], testTimeout: 60_000, maxWorkers: '100%' },
})
