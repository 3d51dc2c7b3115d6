const { texts, outputs, examples } = JSON.parse(document.getElementById("listing").textContent);
const PAGE = 40; // rows at a time; a row's player and waveform are made only when it is opened
const CONTEXT_SECONDS = 1.2;

const note = (words) => element("span", { className: "note" }, words);
const tag = (words, hue = "") => element("span", { className: `tag ${hue}` }, words);
const hasEnded = (call) => !["CAP_WITHOUT_EOS", "ABNORMAL"].includes(call.stop);

function stopOf(call) {
  const steps = call.steps === null ? "" : ` after ${call.steps} of ${call.cap ?? "?"} steps`;
  return `${call.stop}${steps}${call.reason ? ` (${call.reason})` : ""}`;
}

function player(output) {
  const audio = element("audio", { controls: true, preload: "metadata", src: output.wav });
  let until = Infinity;
  audio.addEventListener("timeupdate", () => {
    if (audio.currentTime < until) return;
    until = Infinity;
    audio.pause();
  });
  function play(start, end = Infinity) {
    audio.currentTime = Math.max(start, 0);
    until = end;
    audio.play().catch(() => {}); // another click, or a pause, came before it had loaded
  }
  return { audio, play };
}

function waveform(output, { audio, play }) {
  const peaks = Uint8Array.from(atob(output.peaks), (byte) => byte.charCodeAt(0));
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
  svg.setAttribute("viewBox", `0 -280 ${peaks.length || 1} 560`);
  svg.setAttribute("preserveAspectRatio", "none");
  const bar = (peak, x) => `M${x} ${-peak - 2}h1V${peak + 2}h-1z`;
  path.setAttribute("d", Array.from(peaks, bar).join(""));

  const share = (seconds) => `${(100 * seconds) / (output.seconds || 1)}%`;
  const over = (className, start, end = start) =>
    element("i", { className, style: `left:${share(start)};width:${share(end - start)}` });
  const head = over("head", 0);
  audio.addEventListener("timeupdate", () => (head.style.left = share(audio.currentTime)));
  const wave = element(
    "div",
    { className: "wave" },
    svg,
    ...output.pieces.slice(1).map((piece) => over("join", piece.start)),
    ...output.findings.map((each) => over(`place ${each.standing}`, each.start, each.end)),
    ...output.pieces.filter((each) => !hasEnded(each)).map((each) => over("unended", each.start, each.end)),
    head,
  );
  wave.onclick = ({ clientX }) => {
    const { left, width } = wave.getBoundingClientRect();
    play(((clientX - left) / width) * output.seconds);
  };
  return wave;
}

function findingButton(finding, output, { play }) {
  const witnesses = finding.asrs.join(", ") || "waveform";
  const piece = output.pieces.length > 1 ? `piece ${finding.piece}, ` : "";
  return element(
    "button",
    {
      className: `finding ${finding.standing}`,
      onclick: () => play(finding.start - CONTEXT_SECONDS, finding.end + CONTEXT_SECONDS),
    },
    element("b", {}, finding.name),
    finding.words && element("span", { lang: texts[output.text].language }, finding.words),
    note(`${finding.when}, ${piece}${finding.standing}: ${witnesses}`),
  );
}

function transcript(heard, language) {
  const tags = { lost: "del", instead: "ins" };
  const parts = heard.parts.map(([mark, words]) => (tags[mark] ? element(tags[mark], {}, words) : words));
  return element(
    "p",
    { className: "heard" },
    element("b", {}, heard.asr),
    note(`S/D/I ${heard.s}/${heard.d}/${heard.i} of ${heard.n}`),
    ...heard.flags.map((flag) => tag(flag, "flag")),
    element("span", { className: "transcript", lang: language }, ...parts),
  );
}

function body(output) {
  const { text, language } = texts[output.text];
  const sound = player(output);
  const { pieces } = output;
  const stop = pieces.length > 1 ? `${output.stop}, in ${pieces.length} pieces` : stopOf(pieces[0]);
  const unended = pieces.length > 1 ? pieces.filter((piece) => !hasEnded(piece)) : [];
  return [
    element("blockquote", { lang: language }, text),
    waveform(output, sound),
    element("p", { className: "axis" }, note("0 s"), note(`stop: ${stop} · ${output.seconds.toFixed(1)} s`)),
    sound.audio,
    ...output.findings.map((finding) => findingButton(finding, output, sound)),
    ...unended.map((piece) => element("p", { className: "note" }, `Piece ${piece.piece}, “${piece.text.trim()}”: ${stopOf(piece)}`)),
    ...output.unused.map((call) => element(
      "p",
      { className: "note" },
      `An attempt at ${call.text === text ? "the whole text" : `piece ${call.piece}`}, costed but not used: ${stopOf(call)}. `,
      element("a", { href: call.wav }, "Its audio"),
    )),
    ...output.heard.map((heard) => transcript(heard, language)),
  ];
}

function row(output, open = false) {
  const names = output.findings.filter((each) => each.standing !== "minor").map((each) => each.name);
  const details = element(
    "details",
    { className: "output", open },
    element(
      "summary",
      {},
      element("b", {}, texts[output.text].id),
      element("span", {}, `${output.system} · ${output.route} · seed\u00a0${output.seed}`),
      tag(output.outcome, output.outcome),
      output.role !== "main" && tag(output.role),
      output.showcase && tag("showcase"),
      note([...new Set(names)].join(", ")),
    ),
  );
  const fill = () => details.open && details.children.length === 1 && details.append(...body(output));
  details.addEventListener("toggle", fill);
  fill();
  return details;
}

const filters = document.getElementById("filters");
const FACETS = {
  outcome: (output) => [output.outcome],
  system: (output) => [output.system],
  route: (output) => [output.route],
  finding: (output) => output.findings.map((each) => each.name),
};
const searched = texts.map(({ id, text }) => `${id}\n${text}`.toLowerCase());

function showList() {
  const wanted = Object.entries(FACETS).filter(([name]) => filters.elements[name].value);
  const words = filters.elements.words.value.trim().toLowerCase();
  const found = outputs.filter((output) =>
    searched[output.text].includes(words)
    && wanted.every(([name, of]) => of(output).includes(filters.elements[name].value)));
  const [list, more] = ["list", "more"].map((id) => document.getElementById(id));
  more.onclick = () => {
    const shown = list.children.length;
    list.append(...found.slice(shown, shown + PAGE).map((output) => row(output)));
    more.hidden = list.children.length === found.length;
  };
  document.getElementById("count").textContent = `${found.length} of ${outputs.length} outputs`;
  list.replaceChildren();
  more.onclick();
}

for (const [name, of] of Object.entries(FACETS)) {
  const options = [...new Set(outputs.flatMap(of))].map((value) => element("option", {}, value));
  const any = element("option", { value: "" }, `any ${name}`);
  filters.append(element("select", { name, ariaLabel: name }, any, ...options));
}
filters.oninput = showList;
filters.onsubmit = (event) => event.preventDefault();
showList();

const showcases = outputs.filter((output) => output.showcase).sort((a, b) => a.text - b.text);
document.getElementById("showcases")?.append(...showcases.map((each, i) => row(each, i === 0)));
document.getElementById("examples")?.append(...examples.map((number, i) => row(outputs[number], i === 0)));
