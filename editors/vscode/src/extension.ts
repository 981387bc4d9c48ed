// Starts `kindscope lsp`, which does all the work.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

function settings(): { command: string; flags: string[] } {
  const own = vscode.workspace.getConfiguration("kindscope");
  return { command: own.get<string>("path") || "kindscope", flags: own.get<string[]>("arguments") ?? [] };
}

// Windows looks for a program in the working folder first, so that mustn't be the opened repository.
const options = { cwd: homedir() };

/** Downloads a pack in a terminal, without a shell. The server notices when it is there. */
async function addPack(name: string): Promise<void> {
  const execution = new vscode.ProcessExecution(settings().command, ["packs", "add", "--", name], options);
  await vscode.tasks.executeTask(
    new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, "Add a pack", "Kindscope", execution),
  );
}

async function start(): Promise<void> {
  await deactivate();
  const { command, flags } = settings();
  client = new LanguageClient(
    "kindscope",
    "Kindscope",
    { command, args: ["lsp", ...flags], options },
    {
      documentSelector: ["yaml", "helm"].flatMap((language) =>
        ["file", "untitled"].map((scheme) => ({ language, scheme })),
      ),
      middleware: { executeCommand: (_command, [name]) => addPack(String(name)) },
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      "Kindscope didn't start. Install the kindscope command, or check the settings kindscope.path and kindscope.arguments.",
    );
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("kindscope")) await start();
    }),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
