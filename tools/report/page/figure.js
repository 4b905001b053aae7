// Reads a plot's points by pointer, touch or keyboard, and hides its series.
// It listens on the document, so that it also serves the plots that the explorer brings in.

const HINT = "Point at a marker, touch it, or use the arrow keys, to read its values.";

/** @param {Element} figure */
function visiblePoints(figure) {
    return [...figure.querySelectorAll(".plot i:not(.off)")];
}

/**
 * @param {Element} figure
 * @param {Element | undefined} point
 */
function choose(figure, point) {
    const text = point?.getAttribute("title") ?? HINT;
    const output = figure.querySelector("output");
    figure.querySelector(".chosen")?.classList.remove("chosen");
    point?.classList.add("chosen");
    if (output && output.value !== text) {
        output.value = text;
    }
}

/**
 * @param {Event} event
 * @param {string} selector
 */
function figureAround(event, selector) {
    return event.target instanceof Element && event.target.closest(selector)?.closest("figure");
}

/** @param {PointerEvent} event */
function chooseNearest(event) {
    const figure = figureAround(event, ".plot");
    if (!figure) {
        return;
    }
    const points = visiblePoints(figure);
    const distances = points.map((point) => {
        const { x, y, width, height } = point.getBoundingClientRect();
        return Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
    });
    choose(figure, points[distances.indexOf(Math.min(...distances))]);
}

/**
 * Left and right go from point to point; up and down, to the first of another series.
 * @param {KeyboardEvent} event
 */
function step(event) {
    const figure = figureAround(event, ".plot");
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!figure || !direction) {
        return;
    }
    event.preventDefault();
    let stops = visiblePoints(figure);
    let current = figure.querySelector(".chosen");
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
        const seriesOf = (/** @type {Element | null | undefined} */ point) =>
            point?.getAttribute("data-series");
        stops = stops.filter((point, i, all) => seriesOf(point) !== seriesOf(all[i - 1]));
        current = stops.find((point) => seriesOf(point) === seriesOf(current)) ?? null;
    }
    choose(
        figure,
        current ? stops.at((stops.indexOf(current) + direction) % stops.length) : stops[0],
    );
}

/** @param {Event} event */
function showOrHide(event) {
    const figure = figureAround(event, ".legend");
    const box = event.target;
    if (figure && box instanceof HTMLInputElement) {
        for (const part of figure.querySelectorAll(`.plot [data-series="${box.value}"]`)) {
            part.classList.toggle("off", !box.checked);
        }
        choose(figure, undefined);
    }
}

/** Without scripts a figure offers none of this. */
function enableFigures() {
    for (const figure of document.querySelectorAll("figure:has(input:disabled)")) {
        figure.querySelector(".plot")?.setAttribute("tabindex", "0");
        for (const box of figure.querySelectorAll("input")) {
            box.disabled = false;
        }
        choose(figure, undefined);
    }
}

document.addEventListener("pointermove", chooseNearest);
document.addEventListener("pointerdown", chooseNearest);
document.addEventListener("keydown", step);
document.addEventListener("change", showOrHide);
document.addEventListener("newfigure", enableFigures);
enableFigures();
