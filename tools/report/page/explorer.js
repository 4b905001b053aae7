// Shows the answer and the curve for the reader's question, and keeps that question in the address.
// Nothing is worked out here: every answer is in the page already, deflated, in an element whose
// data attributes name its machine and way of calling.

/**
 * @typedef {{title: string, note: string, numeric: string, rows: (string | string[])[][]}} Table
 * @typedef {{verdict: string[], alternatives: string[], doubts: string[], source: string,
 *            tables: Table[]}} Answer
 * @typedef {{html: string, places: string[]}} Curve
 * @typedef {{curves: Record<string, Curve>, answers: Record<string, (Answer | null)[]>}} Topic
 */

const menus = [...document.querySelectorAll("select")].filter((menu) => menu.closest(".explorer"));
const topics = [...document.querySelectorAll("script")].filter((script) => script.dataset.call);

/** @type {Map<HTMLScriptElement, Promise<Topic>>} */
const unpacked = new Map();

/** The titles of the series that the reader hid. They stay hidden from one view to the next. */
let hiddenSeries = new Set();

/** @param {string} selector */
function part(selector) {
    return /** @type {HTMLElement} */ (document.querySelector(`.explorer ${selector}`));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
}

/** @returns {Record<string, string>} */
function question() {
    return Object.fromEntries(menus.map((menu) => [menu.name, menu.value]));
}

/** @param {Record<string, string>} asked */
function topicFor({ machine, call, keys }) {
    return topics.find(
        ({ dataset }) =>
            dataset.machine === machine &&
            dataset.call === call &&
            dataset.keys?.split(" ").includes(keys),
    );
}

/** @param {HTMLScriptElement} topic */
function unpack(topic) {
    if (!unpacked.has(topic)) {
        const bytes = Uint8Array.from(atob(topic.text), (letter) => letter.charCodeAt(0));
        const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
        unpacked.set(topic, new Response(text).json());
    }
    return unpacked.get(topic);
}

// ---- Showing an answer ----

/** @param {Table} table */
function tableElement({ title, note, numeric, rows }) {
    const [headings, ...body] = rows.map((cells, row) =>
        element(
            "tr",
            "",
            ...cells.map((cell) => {
                const [text, tone = ""] = [cell].flat();
                return element(row ? "td" : "th", tone, text);
            }),
        ),
    );
    const grid = element(
        "table",
        numeric,
        element("thead", "", headings),
        element("tbody", "", ...body),
    );
    const scroll = Object.assign(element("div", "scroll", grid), { tabIndex: 0 });
    return element("div", "table", element("h4", "", title), scroll, element("p", "note", note));
}

/** @param {Answer} answer */
function showAnswer(answer) {
    for (const kind of /** @type {const} */ (["verdict", "alternatives", "doubts"])) {
        part(`.${kind}`).replaceChildren(...answer[kind].map((words) => element("li", "", words)));
    }
    part(".tables").replaceChildren(...answer.tables.map(tableElement));
    part(".source").textContent = answer.source;
    part(".ranking").hidden = answer.tables.length === 0;
}

/**
 * @param {Curve | undefined} curve
 * @param {HTMLSelectElement} rates
 */
function showCurve(curve, rates) {
    part(".curve").innerHTML = curve?.html ?? "";
    if (!curve) {
        return;
    }
    document.dispatchEvent(new Event("newfigure"));
    const target = element("div", "target");
    target.style.left = curve.places[rates.selectedIndex];
    target.dataset.label = rates.value;
    part(".plot").append(target);
    for (const entry of part(".legend").querySelectorAll("label")) {
        if (hiddenSeries.has(entry.textContent)) {
            entry.querySelector("input")?.click();
        }
    }
}

/**
 * Every choice stays on offer, and says so if it has no answer beside the other choices.
 * @param {(Answer | null)[] | undefined} answers
 */
function markMenus(answers) {
    for (const menu of menus) {
        for (const option of menu.options) {
            const measured =
                menu.name === "rate"
                    ? !answers || answers[option.index]
                    : topicFor({ ...question(), [menu.name]: option.value });
            option.text = measured ? option.value : `${option.value} (not measured)`;
        }
    }
}

async function show() {
    const asked = question();
    const topic = topicFor(asked);
    const contents = topic && (await unpack(topic));
    const answers = contents?.answers[asked.keys];
    if (JSON.stringify(asked) !== JSON.stringify(question())) {
        return; // the reader has moved on
    }
    const rates = /** @type {HTMLSelectElement} */ (part("[name=rate]"));
    const unanswered = `Nothing was measured near ${asked.keys} keys at a rate of ${asked.rate} for this way of calling. The menus mark what was.`;
    part(".asked").textContent = `For ${asked.call}, on ${asked.machine}:`;
    showAnswer(
        answers?.[rates.selectedIndex] ?? {
            verdict: [unanswered],
            alternatives: [],
            doubts: [],
            source: "",
            tables: [],
        },
    );
    showCurve(contents?.curves[asked.keys], rates);
    markMenus(answers);
    part("form").dataset.shown = Object.values(asked).join("|");
}

// ---- The address ----

/** @param {string | null} section */
function addressOf(section) {
    const choices = new URLSearchParams(question());
    hiddenSeries.forEach((title) => choices.append("hide", title));
    if (section) {
        choices.set("at", section);
    }
    return `#${choices}`;
}

const links = [...document.querySelectorAll("a")].map((link) => ({
    link,
    section: link.hash.slice(1),
}));

function writeLinks() {
    for (const { link, section } of links) {
        link.href = addressOf(section);
    }
}

function writeAddress() {
    history.replaceState(null, "", addressOf(null));
    writeLinks();
}

/** @param {string | null} id */
function goTo(id) {
    const section = document.getElementById(id ?? "");
    section?.setAttribute("open", "");
    section?.scrollIntoView();
}

/** An address may come from another report, and ask what this one cannot answer. */
async function readAddress() {
    const hash = location.hash.slice(1);
    const choices = new URLSearchParams(hash.includes("=") ? hash : { at: hash });
    const unknown = [];
    for (const menu of menus) {
        const options = [...menu.options];
        const wanted = choices.get(menu.name);
        const found = options.find((option) => option.value === wanted);
        menu.selectedIndex =
            (found ?? options.find((option) => option.defaultSelected))?.index ?? 0;
        if (wanted !== null && !found) {
            unknown.push(`${menu.name} ${wanted}, and shows ${menu.value}`);
        }
    }
    hiddenSeries = new Set(choices.getAll("hide"));
    writeLinks();
    if (menus.length) {
        part("[role=status]").textContent = unknown.length
            ? `This page has no ${unknown.join("; it has no ")}. blockbloom report takes any --count and --fpr.`
            : "";
        await show();
    }
    goTo(choices.get("at"));
}

document.querySelector(".explorer")?.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement) {
        const title = target.closest("label")?.textContent;
        if (target.checked === hiddenSeries.has(title)) {
            hiddenSeries[target.checked ? "delete" : "add"](title);
            writeAddress();
        }
    } else {
        part("[role=status]").textContent = "";
        writeAddress();
        show();
    }
});
for (const { link, section } of links) {
    link.addEventListener("click", () => goTo(section)); // the address may be this one already
}
addEventListener("hashchange", readAddress);
document.querySelector(".explorer form")?.removeAttribute("hidden");
readAddress();

// ---- Printing ----

// Folded sections are printed too. The long tables are, only if the reader has opened them.
addEventListener("beforeprint", () => {
    const folded = document.querySelectorAll("details.printed:not([open])");
    folded.forEach((section) => section.setAttribute("open", ""));
    const foldAgain = () => folded.forEach((section) => section.removeAttribute("open"));
    addEventListener("afterprint", foldAgain, { once: true });
});
