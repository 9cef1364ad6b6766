// Drives `ascemu dap` with the protocol's own test client, which is not part of the build:
//   npm install --prefix /tmp/client @vscode/debugadapter-testsupport
//   NODE_PATH=/tmp/client/node_modules node tests/analysis/dap_client.js build/bin/ascemu

const assert = require('assert');
const fs = require('fs');
const path = require('path');
const {DebugClient} = require('@vscode/debugadapter-testsupport');

const root = path.resolve(__dirname, '../..');
const cwd = path.join(root, 'docs/tutorial');
const file = path.join(cwd, 'shares.cpp');
const line = fs.readFileSync(file, 'utf8').split('\n').findIndex((text) => text.includes('ReduceSum')) + 1;

async function main() {
  const client = new DebugClient(path.resolve(process.argv[2]), 'dap', 'ascemu');
  client.defaultTimeout = 120000;
  await client.start();
  const command = ['launch', 'shares.cpp', '--arg', 'x=x.npy', '--arg', 'rows=4', '--arg', 'columns=64', '--expect', 'y=shares.npy'];
  await client.hitBreakpoint({command, cwd}, {path: file, line});

  const threadId = (await client.threadsRequest()).body.threads[0].id;
  const move = (request, reason, to) =>
    Promise.all([client.assertStoppedLocation(reason, {path: file, line: to}), client.send(request, {threadId})]);
  const children = async (owner) => (await client.variablesRequest({variablesReference: owner.variablesReference})).body.variables;
  const local = async (name) => {
    const frameId = (await client.stackTraceRequest({threadId})).body.stackFrames[0].id;
    const locals = await children((await client.scopesRequest({frameId})).body.scopes[0]);
    return locals.find((variable) => variable.name === name);
  };

  await move('continue', 'breakpoint', line);
  assert.strictEqual((await local('index')).value, '1');
  await move('next', 'step', line + 1);
  await move('stepBack', 'step', line);
  await move('reverseContinue', 'breakpoint', line);
  assert.strictEqual((await local('index')).value, '0');
  assert.strictEqual((await local('count')).value, '63');
  assert.strictEqual((await children(await local('sum')))[0].value, '156');
  await client.stop();

  const [matcher] = require(path.join(root, 'ui/dap/vscode/package.json')).contributes.problemMatchers;
  const finding = require('child_process').spawnSync(path.resolve(process.argv[2]),
      ['launch', 'twice.cpp', '--arg', 'x=x.npy', '--arg', 'y=zeros:float32:4x64'], {cwd, encoding: 'utf8'}).stderr;
  const parts = finding.match(new RegExp(matcher.pattern.regexp, 'm'));
  assert.deepStrictEqual([parts[matcher.pattern.file], parts[matcher.pattern.severity], parts[matcher.pattern.code]],
                         ['twice.cpp', 'error', 'race']);
  console.log('passed');
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
