// The game is its own debug adapter, so this only says where it listens.
const { once } = require("events");
const net = require("net");
const vscode = require("vscode");

const HOST = "127.0.0.1";
const DEFAULT_PORT = 7780;

// It tries the port first, because all that VS Code says of a game that is not there is ECONNREFUSED.
async function createDebugAdapterDescriptor(session) {
  const port = session.configuration.port ?? DEFAULT_PORT;
  const probe = net.connect(port, HOST);
  try {
    await once(probe, "connect");
  } catch (error) {
    if (error.code !== "ECONNREFUSED") throw error;
    const option = port === DEFAULT_PORT ? "--debug" : `--debug ${port}`;
    throw new Error(`No game listens on ${HOST}:${port}. Start one with "tidelock MOD ${option}", and attach again.`);
  } finally {
    probe.destroy();
  }
  return new vscode.DebugAdapterServer(port, HOST);
}

exports.activate = (context) => {
  const factory = { createDebugAdapterDescriptor };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("tidelock", factory));
};
