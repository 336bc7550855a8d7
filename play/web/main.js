// @ts-check
// Joins the editor and the panes to the server.
import { ask } from "./api.js";
import { byId, fill } from "./dom.js";
import { editor, showMistakes } from "./editor.js";
import { showOutcome, showRun, showUsage } from "./panes.js";

/** @import { Example, Usage } from "./api.js" */

const runButton = /** @type {HTMLButtonElement} */ (byId("run"));
const stopButton = /** @type {HTMLButtonElement} */ (byId("stop"));
const menu = /** @type {HTMLSelectElement} */ (byId("examples"));
const pauseMillis = 150;

/** @param {Error} error */
function report(error) {
  fill("notice", `Error: ${error.message}`);
  byId("notice").hidden = false;
}

async function check() {
  const script = editor.getValue();
  const { diagnostics, bytecode } = await ask("check", { script });
  if (script !== editor.getValue()) return; // a later check is on its way
  byId("notice").hidden = true;
  showMistakes(diagnostics);
  fill("bytecode", diagnostics.length ? "There is no bytecode until the mistakes are mended." : bytecode);
}

/** @param {string} run */
async function stop(run) {
  // The request to stop can overtake the run's own.
  while (runButton.dataset.run === run && !(await ask("stop", { run }))) {
    await new Promise((resolve) => setTimeout(resolve, pauseMillis));
  }
}

/** @param {Usage} limits */
async function run(limits) {
  const name = crypto.getRandomValues(new Uint32Array(4)).join("-");
  setRunning(name);
  stopButton.onclick = () => stop(name).catch(report);
  showOutcome("Running…");
  try {
    showRun(limits, await ask("run", { script: editor.getValue(), run: name }));
  } catch (error) {
    showOutcome("No result", "failed");
    throw error;
  } finally {
    setRunning("");
  }
}

/** @param {string} name of the run, or empty */
function setRunning(name) {
  runButton.dataset.run = name;
  runButton.disabled = name !== "";
  stopButton.disabled = name === "";
}

/**
 * Each example keeps its edits for as long as the tab lives, even across a reload.
 * @param {Example[]} examples
 */
function offer(examples) {
  const draftKey = () => `autolang ${location.pathname} ${examples[menu.selectedIndex].script}`;
  const open = () => editor.session.setValue(sessionStorage.getItem(draftKey()) ?? examples[menu.selectedIndex].script);
  menu.append(...examples.map(({ title }) => new Option(title)));
  menu.onchange = open;
  let timer = 0;
  editor.on("change", () => {
    clearTimeout(timer);
    timer = setTimeout(() => check().catch(report), pauseMillis);
    try {
      if (editor.getValue()) sessionStorage.setItem(draftKey(), editor.getValue());
      else sessionStorage.removeItem(draftKey());
    } catch {
      // A full store must not stop the editing.
    }
  });
  open();
}

async function start() {
  const { examples, declarations, prompt, limits } = await ask("setup", {});
  fill("declarations", declarations);
  fill("prompt", prompt);
  showUsage(limits);
  offer(examples);
  runButton.onclick = () => run(limits).catch(report);
  editor.commands.addCommand({ name: "run", bindKey: { win: "Ctrl-Enter", mac: "Command-Enter|Ctrl-Enter" }, exec: () => runButton.click() });
  setRunning("");
}

// A server that was started again on the same port has a link that differs only in its token.
addEventListener("hashchange", () => location.reload());
start().catch(report);
