// @ts-check
// The tabs, and what a run puts in them.
import { byId, element, fill } from "./dom.js";

/** @import { Call, Ran, Usage } from "./api.js" */

const tabs = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=tab]")]);

/** @param {HTMLElement} chosen */
function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", String(tab === chosen));
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
  }
}

tabs.forEach((tab, i) => {
  tab.onclick = () => select(tab);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs[(i + step + tabs.length) % tabs.length];
    select(next);
    next.focus();
  };
});
select(tabs[0]);

/** @typedef {(n: number) => string} Format */

/** @type {Format} */
const count = (n) => n.toLocaleString("en", { maximumFractionDigits: 1 });
/** @type {Format} */
const bytes = (n) => (n < 2 ** 10 ? `${n} B` : n < 2 ** 20 ? `${count(n / 2 ** 10)} KiB` : `${count(n / 2 ** 20)} MiB`);
/** @type {Format} */
const time = (n) => (n < 1e6 ? `${count(n / 1e3)} µs` : n < 1e9 ? `${count(n / 1e6)} ms` : `${count(n / 1e9)} s`);

/** @type {[string, keyof Usage, Format][]} */
const gauges = [
  ["Operations", "ops", count],
  ["Memory", "memory", bytes],
  ["Time", "durationNanos", time],
  ["Host calls", "calls", count],
  ["Output", "output", bytes],
];

/**
 * @param {Usage} limits
 * @param {Usage} [usage]
 */
export function showUsage(limits, usage) {
  fill("usage", ...gauges.map(([name, key, format]) => {
    const used = usage?.[key] ?? 0;
    const limit = limits[key];
    const share = limit < 0 ? 0 : used / limit;
    const bar = element("progress", share > 0.99 ? "full" : "");
    bar.value = share;
    const figures = limit < 0 ? `${format(used)}, no limit` : `${format(used)} of ${format(limit)}`;
    return element("label", "gauge", name, element("span", "note", figures), bar);
  }));
}

/** @param {Call} call */
function callItem(call) {
  const what = element("div", "", element("code", "", `${call.function}(${call.args})`));
  if (call.error) what.append(element("div", "failed", call.error));
  return element("li", "", what, element("span", "note", `${call.library}, line ${call.line}`));
}

/**
 * A quoted line and its carets must not wrap, or they would no longer line up.
 * @param {string} error
 */
function errorText(error) {
  const parts = error.split(/^(.*\n *\^+$\n?)/m);
  return element("pre", "", ...parts.map((part, i) => (i % 2 ? element("span", "excerpt", part) : part)));
}

/** @param {Ran} ran */
function showOutput(ran) {
  const parts = [
    ran.output && element("pre", "", ran.output),
    ran.truncated && element("p", "note", "The output was cut at its limit."),
    ran.value && element("div", "card", element("h2", "", "Value"), element("pre", "", ran.value)),
    ran.error && element("div", "card error", element("h2", "", ran.outcome), errorText(ran.error)),
  ].filter((part) => part instanceof Node);
  fill("output", ...(parts.length ? parts : [element("p", "note", "The script printed nothing.")]));
}

/**
 * @param {string} outcome
 * @param {"" | "clean" | "failed"} tone
 */
export function showOutcome(outcome, tone = "", summary = "") {
  byId("outcome").className = tone;
  fill("outcome", outcome);
  fill("summary", summary);
}

/**
 * @param {Usage} limits
 * @param {Ran} ran
 */
export function showRun(limits, ran) {
  const { usage, calls } = ran;
  showOutput(ran);
  showUsage(limits, usage);
  fill("calls", calls?.length ? element("ol", "", ...calls.map(callItem)) : element("p", "note", "The run made no host calls."));
  fill("call-count", usage.calls ? count(usage.calls) : "");
  const summary = usage.ops ? `${count(usage.ops)} operations · ${bytes(usage.memory)} · ${time(usage.durationNanos)}` : "";
  showOutcome(ran.outcome, ran.error ? "failed" : "clean", summary);
  if (!["output", "calls", "usage"].some((id) => !byId(id).hidden)) select(tabs[0]);
}
