// Sorts and filters the long tables.

/** A column with more values than this gets no menu. */
const MOST_CHOICES = 200;

/** @param {Element} cell */
function textOf(cell) {
    return (cell.textContent ?? "").trim();
}

/**
 * Numbers go by value, and before words.
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 */
function compareCells(a, b) {
    const [x, y] = [a, b].map((cell) =>
        cell.closest(`.n${cell.cellIndex + 1}`)
            ? parseFloat(cell.dataset.value ?? textOf(cell))
            : NaN,
    );
    return x - y || Number(isNaN(x)) - Number(isNaN(y)) || textOf(a).localeCompare(textOf(b));
}

/**
 * A heading holds no button, since browsers then print it only on the first page.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function sortOnClick(body, heading) {
    const sort = () => {
        const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        const column = heading.cellIndex;
        const rows = [...body.rows].sort(
            (a, b) => sign * compareCells(a.cells[column], b.cells[column]),
        );
        heading.parentElement?.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        body.replaceChildren(...rows);
    };
    heading.tabIndex = 0;
    heading.addEventListener("click", sort);
    heading.addEventListener("keydown", ({ key }) => key === "Enter" && sort());
}

/**
 * A menu of the column's values, if they are few.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function menuFor(body, heading) {
    const cells = [...body.rows].map((row) => row.cells[heading.cellIndex]);
    const values = new Map(cells.map((cell) => [textOf(cell), cell]));
    if (values.size < 2 || values.size > Math.min(MOST_CHOICES, cells.length / 2)) {
        return [];
    }
    const menu = document.createElement("select");
    const texts = [...values.values()].sort(compareCells).map(textOf);
    menu.dataset.column = String(heading.cellIndex);
    menu.setAttribute("aria-label", `Filter by ${textOf(heading)}`);
    menu.append(
        new Option(`${textOf(heading)}: all`),
        ...texts.map((text) => new Option(text || "(blank)", text)),
    );
    return [menu];
}

/**
 * A number matches only a whole number. With a word after it, as in "8 MiB" or "2 threads", it
 * must have that unit or be in that column, unless no row is like that.
 * @param {string} search
 * @param {{plain: string, labelled: string}[]} lines
 * @returns {((line: {plain: string, labelled: string}) => boolean)[]}
 */
function testsFor(search, lines) {
    const literal = (/** @type {string} */ text) => text.replace(/[^\w\s]/g, "\\$&");
    const terms = search.toLowerCase().matchAll(/(\d[\d.]*(?:e-\d+)?)(?:\s*([a-z%]\S*))?|\S+/g);
    return [...terms].flatMap(([term, number, word]) => {
        if (!number) {
            return [({ plain }) => plain.includes(term)];
        }
        const whole = `(?<![\\w.])${literal(number)}`;
        const pattern = new RegExp(word ? `${whole}\\?? ?${literal(word)}` : `${whole}(?![\\d.])`);
        return word && !lines.some(({ labelled }) => pattern.test(labelled))
            ? [...testsFor(number, lines), ({ plain }) => plain.includes(word)]
            : [({ plain, labelled }) => pattern.test(word ? labelled : plain)];
    });
}

/**
 * Keeps the rows that pass the search and agree with every menu. Returns how many.
 * @param {HTMLTableElement} table
 * @param {string} search
 * @param {HTMLSelectElement[]} menus
 */
function filter(table, search, menus) {
    const headings = [...table.rows[0].cells].map(textOf);
    const rows = [...table.tBodies[0].rows];
    const texts = rows.map((row) => [...row.cells].map(textOf));
    const lines = texts.map((cells) => ({
        plain: cells.join("|").toLowerCase(),
        labelled: cells
            .map((text, column) => `${text} ${headings[column]}`)
            .join("|")
            .toLowerCase(),
    }));
    const tests = testsFor(search, lines);
    const set = menus.filter((menu) => menu.selectedIndex > 0);
    rows.forEach((row, i) => {
        row.hidden = !(
            tests.every((test) => test(lines[i])) &&
            set.every((menu) => texts[i][Number(menu.dataset.column)] === menu.value)
        );
    });
    return rows.filter((row) => !row.hidden).length;
}

for (const table of document.querySelectorAll("table")) {
    if (!table.closest(".long")) {
        continue;
    }
    const body = table.tBodies[0];
    const headings = [...table.rows[0].cells];
    const menus = headings.flatMap((heading) => menuFor(body, heading));
    const controls = Object.assign(document.createElement("div"), { className: "filter" });
    const search = Object.assign(document.createElement("input"), {
        type: "search",
        placeholder: "Filter by words",
    });
    const count = Object.assign(document.createElement("p"), {
        className: "note",
        role: "status",
        textContent: `${body.rows.length} rows`,
    });
    search.setAttribute("aria-label", search.placeholder);
    controls.append(search, ...menus);
    table.parentElement?.before(controls, count);
    headings.forEach((heading) => sortOnClick(body, heading));
    controls.addEventListener("input", () => {
        count.textContent = `${filter(table, search.value, menus)} of ${body.rows.length} rows`;
    });
}
