// The Link mode: each row of one list gets its row of another, and the user checks the doubtful ones.
import { ownLists } from "./catalog.js";
import { call } from "./client.js";
import { Controls } from "./controls.js";
import { forgetDraft, recallDrafts, rememberDraft, tabIds } from "./database.js";
import { defaults } from "./defaults.js";
import { say } from "./language.js";
import { asCsv } from "./link-csv.js";
import { aboutToSave, choiceOf, forget, identify, isOpen, lapsedIn, loadDecisions, wouldBeLost } from "./link-decisions.js";
import { LinkFile } from "./link-file.js";
import { drawRows, onKey, showRows, startRows } from "./link-rows.js";
import { warnUnless } from "./not-kept.js";
import { save } from "./output.js";
import { Status } from "./status.js";
import { button, byId, keepingFocus, percent } from "./widgets.js";

const COUNTS = ["1", "3", "5", "10", "20"];
const SIMILARITIES = ["0.6", "0.7", "0.8", "0.9"];
// The names are made up.
const EXAMPLE = {
  "transfers.csv": "日付,依頼人名,金額\n4/1,ｶ)ｱｵﾊﾞｼﾖｳｼﾞ,132000\n4/2,ｲﾄｳ ﾕｳｺ,8800\n4/3,ﾊﾂﾄﾘ ｼﾕﾝｽｹ,4400\n4/3,ﾕ)ﾜｶﾊﾞｼﾖｸﾋﾝ,58300\n4/4,ﾕ)ﾐﾅﾄｾﾂｹｲ,77000\n",
  "clients.csv": "番号,名前,住所\nC1,株式会社青葉商事,仙台市\nC2,若葉食品株式会社,千葉市\nC3,伊藤 裕子,横浜市\nC4,伊東 優子,静岡市\nC5,服部 俊介,津市\n",
};

const status = new Status(byId("link-status"), byId("link-result"));
const [a, b] = ["a", "b"].map((letter) => new LinkFile(letter, (what) => takeChange(letter === "a" ? [a, b] : [b, a], what)));
let settings = new URLSearchParams({ k: "5", min_similarity: defaults.link.min_similarity });
let result = null;
let problem = null;
let loading; // What the browser has stored is read when the mode is first opened.
let undoForgetting = null;
let isSaving = false;

const isReady = () => a.list && b.list && !a.same === !b.same;

const workNow = () => ({ files: [a.stored, b.stored], settings: String(settings) });

async function storeWork() {
  const work = workNow();
  if (work.files.some(Boolean)) warnUnless(await rememberDraft("link", work));
}

function restore(work) {
  settings = new URLSearchParams(work.settings);
  a.restore(work.files[0]);
  b.restore(work.files[1]);
}

// A tab goes on with its own files, and a new tab starts from the latest.
async function load() {
  await loadDecisions(drawDecisions);
  const drafts = await recallDrafts("link");
  const own = tabIds.map((id) => drafts.find(({ tab }) => tab === id));
  const draft = own.findLast(Boolean) ?? drafts[0];
  if (draft && !a.file && !b.file) restore(draft.state);
}

// Lists of people should not have to stay in a browser, so what other tabs and visits stored goes too.
async function forgetWork() {
  await loading;
  const [work, drafts] = [workNow(), await recallDrafts("link")];
  const undo = forget();
  restore({ ...work, files: [null, null] });
  await Promise.all(drafts.map(({ tab }) => forgetDraft("link", tab)));
  offerUndo(() => {
    undo();
    for (const { tab, state } of drafts.toReversed()) rememberDraft("link", state, tab);
    restore(work);
  });
}

function offerUndo(undo) {
  undoForgetting = undo;
  drawDecisions();
  byId("link-undo").focus();
}

function drawDecisions() {
  drawRows();
  drawStatus();
}

function takeChange([changed, other], what) {
  if (what === "file") undoForgetting = null;
  if (what === "file" || (what === "same" && !changed.same)) a.same = b.same = "";
  else if (what === "same" && !other.same && other.otherColumns.includes(changed.same)) other.same = changed.same;
  relink();
}

async function ask(waiting) {
  const same = a.same === b.same ? a.same : `${a.same}=${b.same}`;
  const sentAgain = new Set();
  for (;;) {
    const query = { ...Object.fromEntries(settings), same, list: a.list.read.id, other: b.list.read.id };
    try {
      return await call("link", { query, ...waiting });
    } catch (refusal) {
      const dropped = refusal.code === "unknown_list" && (refusal.details.name === query.list ? a : b);
      if (!dropped || sentAgain.has(dropped)) throw refusal;
      sentAgain.add(dropped);
      await dropped.sendAgain(waiting);
    }
  }
}

// The rows of earlier settings are put away at once, so that they cannot be saved for the new ones.
async function relink() {
  status.cancel();
  result = problem = null;
  showRows(null);
  draw();
  storeWork();
  const outcome = isReady() && (await status.follow(ask, say.link.working));
  if (!outcome) return;
  ({ answer: result = null, problem = null } = outcome);
  if (result) identify(result.rows, a.list.read.summary.columns, b.list.read.summary.columns);
  showRows(result);
  drawStatus();
}

function notes() {
  const warnings = result.warnings.map((message) => element("p", "", say.link.warning(message)));
  const lapsed = lapsedIn(result.rows);
  const discard = button(say.link.discard, () => offerUndo(forget(lapsed)), { id: "link-discard" });
  return lapsed.length ? [...warnings, element("p", "", say.link.lapsed(lapsed.length), " ", discard)] : warnings;
}

function undoNote() {
  const undo = () => {
    const restoreForgotten = undoForgetting;
    undoForgetting = null;
    restoreForgotten();
    drawDecisions();
  };
  return undoForgetting ? [element("p", "", say.link.forgotten, " ", button(say.undo, undo, { id: "link-undo" }))] : [];
}

function drawStatus() {
  const rows = result?.rows ?? [];
  const open = rows.filter(isOpen).length;
  keepingFocus(() => byId("link-notes").replaceChildren(...(result ? notes() : []), ...undoNote()), () => byId("link-a-open"));
  byId("link-save").disabled = !result;
  byId("link-next").disabled = !open;
  if (problem) status.refuse(problem, button(say.retry, relink));
  else if (result) status.show(say.link.found(rows.length, open, rows.filter(choiceOf).length));
  else if (isReady()) status.show(say.link.working);
  else if (a.list && b.list) status.show(say.link.oneSame);
  else status.show(say.link.empty, a.file || b.file ? "" : button(say.tryExample, tryExample));
}

function draw() {
  const controls = new Controls("link", settings, (next) => {
    settings = next;
    relink();
  });
  const menus = [
    controls.menu("min_similarity", say.words.minSimilarity, SIMILARITIES.map((share) => [share, percent(share)])),
    controls.menu("k", say.link.count, COUNTS.map((count) => [count, count])),
  ];
  keepingFocus(() => byId("link-controls").replaceChildren(...menus));
  a.draw();
  b.draw();
  drawDecisions();
}

// Two files that come together are A and B. One alone is A, or B if there is an A already.
const nextBox = () => (a.file ? b : a);

function openFile(file, second) {
  (second ? a : nextBox()).open(file);
  if (second) b.open(second);
}

function tryExample() {
  openFile(...Object.entries(EXAMPLE).map(([name, text]) => new File([text], name)));
}

async function saveResult() {
  if (isSaving) return; // A disabled button would lose the focus.
  isSaving = true;
  const [name, markSaved] = [a.file.name.replace(/(\.[^.]*)?$/, ".linked.csv"), aboutToSave(result.rows)];
  try {
    save(await asCsv(result, { onBusy: () => status.show(say.busy) }), name);
    markSaved();
    drawStatus();
  } catch (refusal) {
    drawStatus();
    status.refuse(refusal);
  }
  isSaving = false;
}

export const link = {
  start() {
    startRows(drawStatus);
    byId("link-save").addEventListener("click", saveResult);
    byId("link-forget").addEventListener("click", forgetWork);
    addEventListener("beforeunload", (event) => wouldBeLost() && event.preventDefault());
  },

  open() {
    loading ??= load();
  },

  draw,
  openFile,
  onKey,

  useList(name) {
    const list = ownLists.get(name);
    nextBox().open(new File([list.bytes], list.name), list.options);
  },
};
