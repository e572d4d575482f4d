// Preloaded into the programs that tests start. Node 20 reads each of a program's thousand modules in four
// trips to the thread pool, which is a fifth of what a start costs. All other files are read as ever.
const { promises, readFileSync } = require("node:fs");

const { readFile } = promises;
promises.readFile = async (file, options) =>
  file instanceof URL && /\.m?js$/.test(file.pathname)
    ? readFileSync(file, options)
    : readFile(file, options);
