// Sorts and filters the long tables.

/** A column with more values than this gets no menu. */
const MOST_CHOICES = 100;

/**
 * Numbers go by value, and before words.
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 */
function compareCells(a, b) {
    const [x, y] = [a.dataset.value, b.dataset.value];
    if (x !== undefined && y !== undefined) {
        return Number(x) - Number(y);
    }
    return Number(x === undefined) - Number(y === undefined) || textOf(a).localeCompare(textOf(b));
}

/** @param {Element} cell */
function textOf(cell) {
    return (cell.textContent ?? "").trim();
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function sortBy(body, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const column = heading.cellIndex;
    const rows = [...body.rows].sort(
        (a, b) => sign * compareCells(a.cells[column], b.cells[column]),
    );
    heading.parentElement?.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.replaceChildren(...rows);
}

/**
 * Turns a heading into a button, with a menu of the column's values if they are few.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function equip(body, heading) {
    const name = textOf(heading);
    const button = Object.assign(document.createElement("button"), { textContent: name });
    button.addEventListener("click", () => sortBy(body, heading));
    heading.replaceChildren(button);

    /** @type {Map<string, HTMLTableCellElement>} */
    const values = new Map();
    for (const row of body.rows) {
        const cell = row.cells[heading.cellIndex];
        if (values.set(textOf(cell), cell).size > MOST_CHOICES) {
            return;
        }
    }
    if (values.size > 1 && values.size <= body.rows.length / 2) {
        const menu = document.createElement("select");
        const texts = [...values.values()].sort(compareCells).map(textOf);
        menu.setAttribute("aria-label", `Filter by ${name}`);
        menu.append(new Option("all"), ...texts.map((text) => new Option(text || "(blank)", text)));
        heading.append(menu);
    }
}

/**
 * Keeps the rows that hold every word and agree with every menu. Returns how many.
 * @param {HTMLTableElement} table
 * @param {string} search
 */
function filter(table, search) {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const menus = [...table.querySelectorAll("select")].filter((menu) => menu.selectedIndex > 0);
    let kept = 0;
    for (const row of table.tBodies[0].rows) {
        const texts = [...row.cells].map(textOf);
        const line = texts.join(" ").toLowerCase();
        const wanted =
            words.every((word) => line.includes(word)) &&
            menus.every((menu) => texts[menu.closest("th")?.cellIndex ?? 0] === menu.value);
        row.hidden = !wanted;
        kept += Number(wanted);
    }
    return kept;
}

for (const table of document.querySelectorAll("table")) {
    const box = table.closest(".long");
    if (!box) {
        continue;
    }
    const body = table.tBodies[0];
    const search = Object.assign(document.createElement("input"), {
        type: "search",
        className: "filter",
        placeholder: "Filter by words",
    });
    const count = Object.assign(document.createElement("p"), {
        className: "note",
        role: "status",
        textContent: `${body.rows.length} rows`,
    });
    search.setAttribute("aria-label", search.placeholder);
    table.parentElement?.before(search, count);
    for (const heading of table.rows[0].cells) {
        equip(body, heading);
    }
    box.addEventListener("input", () => {
        count.textContent = `${filter(table, search.value)} of ${body.rows.length} rows`;
    });
}
