// @ts-check
// The editor, and the mistakes shown in it and under it.
import { element, fill } from "./dom.js";

/** @import { Diagnostic, Edit, Span } from "./api.js" */

/** @type {typeof import("ace-builds")} */
const ace = Reflect.get(window, "ace");

export const editor = ace.edit("editor", {
  mode: "ace/mode/kotlin",
  fontSize: 14,
  newLineMode: "unix",
  showPrintMargin: false,
  showFoldWidgets: false,
  highlightActiveLine: false,
  useWorker: false,
  wrap: true,
  enableKeyboardAccessibility: true,
});
editor.renderer.setScrollMargin(12, 12, 0, 0);
// These would load parts of Ace that the binary leaves out.
for (const name of ["find", "replace", "gotoline", "modeSelect", "showSettingsMenu", "goToNextError", "goToPreviousError", "openCommandPalette"]) {
  editor.commands.removeCommand(name);
}

const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => editor.setTheme(dark.matches ? "ace/theme/github_dark" : "ace/theme/github_light_default");
dark.addEventListener("change", followScheme);
followScheme();

/**
 * Ace counts UTF-16 units, from 0.
 * @param {Span} span
 */
function rangeOf(span) {
  /** @type {(line: number, column: number) => number} */
  const units = (line, column) => [...editor.session.getLine(line - 1)].slice(0, column - 1).join("").length;
  return new ace.Range(span.line - 1, units(span.line, span.column), span.endLine - 1, units(span.endLine, span.endColumn));
}

/** @param {Edit[]} edits */
function applyEdits(edits) {
  const lastFirst = edits.toSorted((a, b) => a.line - b.line || a.column - b.column).reverse();
  for (const edit of lastFirst) editor.session.replace(rangeOf(edit), edit.text);
  editor.focus();
}

/** @param {Diagnostic} mistake */
function problem(mistake) {
  const place = element("button", "place", `${mistake.line}:${mistake.column}`);
  place.onclick = () => {
    editor.selection.setRange(rangeOf(mistake));
    editor.scrollToLine(mistake.line - 1, true, false);
    editor.focus();
  };
  const item = element("li", "", place, element("div", "", mistake.message, element("div", "note", mistake.hint)));
  const { edits } = mistake;
  if (edits) {
    const fix = item.appendChild(element("button", "fix", "Fix"));
    fix.onclick = () => applyEdits(edits);
  }
  return item;
}

/** @param {Diagnostic} mistake */
function underline(mistake) {
  const range = rangeOf(mistake);
  if (range.isEmpty()) range.end.column++;
  return editor.session.addMarker(range, "mistake", "text", true);
}

/** @type {number[]} */
let markers = [];

/** @param {Diagnostic[]} mistakes of the text that the editor holds now */
export function showMistakes(mistakes) {
  for (const marker of markers) editor.session.removeMarker(marker);
  markers = mistakes.map(underline);
  editor.session.setAnnotations(mistakes.map((m) => ({ row: m.line - 1, column: 0, type: "error", text: m.message })));
  fill("problems", ...(mistakes.length ? mistakes.map(problem) : [element("li", "clean", "No mistakes")]));
}

// A fix belongs to the text that was checked.
editor.on("change", () => document.querySelectorAll(".fix").forEach((fix) => fix.setAttribute("disabled", "")));
