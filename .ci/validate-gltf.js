// Runs the Khronos validator on every file named, and fails on any error.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

(async () => {
  for (const path of process.argv.slice(2)) {
    const { issues } = await validateBytes(new Uint8Array(readFileSync(path)));
    if (issues.numErrors > 0) {
      console.error(path, issues.messages.filter((message) => message.severity === 0).slice(0, 3));
      process.exitCode = 1;
    }
  }
})();
