// @ts-check
// The server's requests and answers.

/**
 * @typedef {{line: number, column: number, endLine: number, endColumn: number}} Span Counts code points, from 1.
 * @typedef {Span & {text: string}} Edit
 * @typedef {Span & {code: string, message: string, hint: string, edits?: Edit[]}} Diagnostic
 * @typedef {{ops: number, memory: number, calls: number, output: number, durationNanos: number}} Usage
 * @typedef {{library: string, function: string, args: string, line: number, error?: string}} Call
 * @typedef {{title: string, script: string}} Example
 * @typedef {{examples: Example[], declarations: string, prompt: string, limits: Usage}} Setup
 * @typedef {{diagnostics: Diagnostic[], bytecode: string}} Checked
 * @typedef {{output: string, value: string, truncated: boolean, calls: Call[] | null, usage: Usage, outcome: string, error: string}} Ran
 * @typedef {{setup: Setup, check: Checked, run: Ran, stop: boolean}} Answers
 */

/**
 * @template {keyof Answers} Action
 * @param {Action} action
 * @param {{script?: string, run?: string}} request
 * @returns {Promise<Answers[Action]>}
 */
export async function ask(action, request) {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", "Autolang-Token": encodeURIComponent(token) },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Error("the server does not answer; is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
