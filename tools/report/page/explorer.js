// Shows the view and the rate that the reader chooses. Every view is in the page already, as the
// text of a <script type="text/html"> whose data attributes give its settings.

/**
 * The first item with the least cost.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} cost
 */
function least(items, cost) {
    return items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
}

/**
 * The view with the changed setting that keeps the most of the others: the first menus above
 * all, and those that are folded away last.
 * @param {HTMLScriptElement[]} views
 * @param {HTMLSelectElement[]} settings
 * @param {HTMLSelectElement} changed
 */
function nearestView(views, settings, changed) {
    const possible = views.filter((view) => view.dataset[changed.name] === changed.value);
    const weight = (/** @type {HTMLSelectElement} */ setting) =>
        setting.closest("details") ? 0.1 : 2 - settings.indexOf(setting) / settings.length;
    return least(possible, (view) => {
        const differing = settings.filter(
            (setting) => view.dataset[setting.name] !== setting.value,
        );
        return differing.reduce(
            (sum, setting) => sum + weight(setting),
            Number(view.dataset.oddness) / 1000,
        );
    });
}

/**
 * Makes the settings agree with the view, and says which had to give way.
 * @param {HTMLSelectElement[]} settings
 * @param {HTMLScriptElement} view
 */
function adoptSettings(settings, view) {
    const moved = settings.filter((setting) => view.dataset[setting.name] !== setting.value);
    return moved.map((setting) => {
        setting.value = view.dataset[setting.name] ?? "";
        return `${setting.previousElementSibling?.textContent} is now ${setting.selectedOptions[0].text}`;
    });
}

/**
 * Shows the verdict nearest to the wanted rate, and marks its rate on the curve.
 * @param {Element} shown
 * @param {HTMLSelectElement} menu
 * @param {number} wanted
 */
function showRate(shown, menu, wanted) {
    const verdicts = [...shown.querySelectorAll("div")].filter((part) => part.matches(".verdict"));
    const chosen = least(verdicts, (verdict) =>
        Math.abs(Math.log(Number(verdict.dataset.rate) / wanted)),
    );
    menu.replaceChildren(
        ...verdicts.map((verdict) => new Option(verdict.dataset.label, verdict.dataset.rate)),
    );
    menu.selectedIndex = verdicts.indexOf(chosen);
    for (const verdict of verdicts) {
        verdict.hidden = verdict !== chosen;
    }
    shown.querySelector(".target")?.remove();
    if (chosen.dataset.left) {
        const line = document.createElement("div");
        line.className = "target";
        line.style.left = chosen.dataset.left;
        line.dataset.label = chosen.dataset.label;
        shown.querySelector(".plot")?.append(line);
    }
    return Number(menu.value) === wanted ? [] : [`the target rate is now ${chosen.dataset.label}`];
}

/**
 * Series that the reader hid stay hidden from one view to the next.
 * @param {Element} shown
 * @param {HTMLScriptElement} view
 * @param {Set<string | null>} hidden
 */
function showView(shown, view, hidden) {
    for (const entry of shown.querySelectorAll(".legend label")) {
        if (entry.querySelector(":checked")) {
            hidden.delete(entry.textContent);
        } else {
            hidden.add(entry.textContent);
        }
    }
    shown.innerHTML = view.text;
    document.dispatchEvent(new Event("newfigure"));
    for (const entry of shown.querySelectorAll(".legend label")) {
        if (hidden.has(entry.textContent)) {
            entry.querySelector("input")?.click();
        }
    }
}

/** @param {Element} explorer */
function start(explorer) {
    const form = explorer.querySelector("form");
    const shown = explorer.querySelector(".view");
    const status = explorer.querySelector("[role=status]");
    const menus = [...explorer.querySelectorAll("select")];
    const rateMenu = menus.find((menu) => menu.name === "rate");
    if (!form || !shown || !status || !rateMenu) {
        return;
    }
    const settings = menus.filter((menu) => menu !== rateMenu);
    const views = [...explorer.querySelectorAll("script")];
    const hidden = new Set();
    let wanted = Number(explorer.getAttribute("data-rate"));

    const update = (/** @type {HTMLSelectElement} */ changed) => {
        const moved = [];
        if (changed === rateMenu) {
            wanted = Number(rateMenu.value);
        } else {
            const view = nearestView(views, settings, changed);
            moved.push(...adoptSettings(settings, view));
            showView(shown, view, hidden);
        }
        moved.push(...showRate(shown, rateMenu, wanted));
        status.textContent = moved.length
            ? `That was not measured with the other settings, so ${moved.join(", and ")}.`
            : "";
    };
    for (const menu of menus) {
        menu.addEventListener("change", () => update(menu));
    }
    update(settings[0]);
    form.hidden = false;
}

document.querySelectorAll(".explorer").forEach(start);
