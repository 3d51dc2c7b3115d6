const test = JSON.parse(document.getElementById("test").textContent);
const main = document.querySelector("main");

function shuffled(items) {
  return items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
}

// Each rater gets an order of their own, and a name that says nothing about them.
function newRater() {
  return {
    name: shuffled([..."bcdfghjklmnpqrstvwxz"]).slice(0, 8).join(""),
    order: shuffled([...test.trials.keys()]),
    done: 0,
    ratings: {},
  };
}

function recalled() {
  try {
    return JSON.parse(localStorage.getItem(test.id));
  } catch {
    return null; // storage is blocked, so the test lasts as long as the tab
  }
}

// The tab's own history outlasts a reload, and storage outlasts the tab.
let rater = history.state ?? recalled() ?? newRater();

function advance(next) {
  rater = next;
  history.replaceState(rater, "");
  try {
    localStorage.setItem(test.id, JSON.stringify(rater));
  } catch {
    window.onbeforeunload = (event) => event.preventDefault();
  }
  show();
  window.scrollTo(0, 0);
}

function save() {
  const rows = Object.entries(rater.ratings).map(([clip, rating]) => `${rater.name},${clip},${rating}\n`);
  const href = URL.createObjectURL(new Blob(["rater,clip,rating\n", ...rows], { type: "text/csv" }));
  element("a", { href, download: `ratings-${rater.name}.csv` }).click();
}

function clip(name, title, ...controls) {
  const audio = element("audio", { controls: true, preload: "metadata", src: `audio/${name}.wav` });
  audio.setAttribute("controlslist", "nodownload noplaybackrate");
  return element("div", { className: "clip" }, title && element("b", {}, title), audio, ...controls);
}

// Each choice is its label and the ratings that it gives.
function choices(options, ratings) {
  return element("fieldset", { disabled: true }, ...options.map(([label, given]) => element(
    "label",
    { className: "choice" },
    element("input", { type: "radio", name: "choice", oninput: () => Object.assign(ratings, given) }),
    label,
  )));
}

function slider(name, title, ratings) {
  const shown = element("output", {}, "not rated");
  const input = element("input", { type: "range", min: test.lowest, max: test.highest, ariaLabel: title });
  input.oninput = input.onclick = () => (shown.value = ratings[name] = input.valueAsNumber);
  const bands = element("div", { className: "bands" }, ...test.labels.map((each) => element("span", {}, each)));
  const made = clip(name, title, element("fieldset", { disabled: true }, input, bands));
  made.prepend(shown);
  return made;
}

function questions(names, ratings) {
  const [first, second] = names;
  const letter = (index) => String.fromCharCode(65 + index);
  if (test.kind === "mushra") return names.map((name, index) => slider(name, letter(index), ratings));
  if (test.kind === "ab") {
    const options = [["A is better", 1], ["No preference", 0], ["B is better", -1]]
      .map(([label, gain]) => [label, { [first]: gain, [second]: -gain }]);
    return [clip(first, "A"), clip(second, "B"), choices(options, ratings)];
  }
  const options = test.labels.map((label, index) => [label, { [first]: test.lowest + index }]);
  return [clip(first, test.kind === "similarity" && "This voice"), choices(options.reverse(), ratings)];
}

function trialPage(trial) {
  const ratings = {};
  const next = element("button", { className: "main", disabled: true }, "Next");
  const form = element(
    "form",
    {},
    element("p", { className: "note" }, `${rater.done + 1} of ${test.trials.length}`),
    element("p", {}, element("b", {}, test.question)),
    test.kind !== "similarity" && element("blockquote", { lang: trial.language }, trial.text),
    trial.reference && clip(trial.reference, "Reference"),
    ...questions(shuffled(trial.clips), ratings),
    element("footer", {}, next, rater.done && element("button", { type: "button", onclick: save }, "Save answers so far")),
  );
  // A scale opens once its clips have been started: the one beside it, or else all.
  const started = new Set();
  form.addEventListener("play", ({ target }) => {
    started.add(target);
    for (const scale of form.querySelectorAll("fieldset")) {
      scale.disabled = ![...scale.parentNode.querySelectorAll("audio")].every((each) => started.has(each));
    }
  }, true);
  form.oninput = form.onclick = () => {
    next.disabled = !trial.clips.every((name) => name in ratings);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    advance({ ...rater, done: rater.done + 1, ratings: { ...rater.ratings, ...ratings } });
  };
  return form;
}

function lastPage() {
  const again = element("button", { disabled: true, onclick: () => advance(newRater()) }, "Start as another rater");
  const saving = element("button", { className: "main", onclick: save }, "Save answers");
  saving.addEventListener("click", () => (again.disabled = false));
  return element(
    "div",
    {},
    element("p", {}, "That was the last one. Thank you. Save your answers, and send the file to whoever asked you."),
    element("footer", {}, saving, again),
  );
}

function show() {
  Object.assign(document.querySelector("progress"), { max: test.trials.length, value: rater.done });
  const trial = test.trials[rater.order[rater.done]];
  main.replaceChildren(trial ? trialPage(trial) : lastPage());
}

show();
