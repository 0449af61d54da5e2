// The game is its own debug adapter, so this only says where it listens.
const vscode = require("vscode");

exports.activate = (context) => {
  const factory = {
    createDebugAdapterDescriptor: (session) =>
      new vscode.DebugAdapterServer(session.configuration.port ?? 7780, "127.0.0.1"),
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("tidelock", factory));
};
