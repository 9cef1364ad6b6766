// Tells VS Code how to start `ascemu dap`.

const vscode = require('vscode');

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory('ascemu', {
      createDebugAdapterDescriptor: () =>
        new vscode.DebugAdapterExecutable(vscode.workspace.getConfiguration('ascemu').get('path'), ['dap']),
    }),
    vscode.debug.registerDebugConfigurationProvider('ascemu', {
      // With no launch.json, F5 runs the open file.
      resolveDebugConfiguration: (folder, configuration) => ({
        cwd: folder ? folder.uri.fsPath : '${fileDirname}',
        ...(configuration.type ? {} : {type: 'ascemu', request: 'launch', name: 'This kernel', command: ['run', '${file}']}),
        ...configuration,
      }),
    }));
};
