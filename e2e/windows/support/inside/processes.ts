// Runs on Windows, and prints every process.
import { system } from '../../../../src/main/platform/this-system'

void system.processes
  .snapshot()
  .list()
  .then((processes) => console.log(JSON.stringify(processes)))
