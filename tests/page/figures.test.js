// Reads each figure's markers against its axes, as the eye does, and compares them with the results.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
    REFERENCE,
    bench,
    open,
    recordsLike,
    recordsOf,
    report,
    unfold,
    valueOf,
} from "./harness.js";

const speedAgainst = (x) => ({ x, y: (r) => r.mkeys_per_s });
const size = (r) => r.size_bytes;

/** What each figure puts on its axes, and which records it may show. */
const FIGURES = {
    curve: { check: checkEstimate },
    "rate-throughput": speedAgainst((r) => r.fpr),
    "rate-throughput-cached": speedAgainst((r) => r.fpr),
    "speed-up-size": {
        check: checkRatio("y", (r, ours) => r.layout === "classic" && r.threads === ours.threads),
    },
    "speed-up-threads": {
        check: checkRatio("x", (r, ours) => r.layout === ours.layout && r.threads === 1),
    },
    "rate-bits": { x: (r) => r.bits_per_key, y: (r) => r.fpr, linear: true },
    "throughput-size": speedAgainst(size),
    "insert-size": { ...speedAgainst(size), only: (r) => r.op === "insert" },
    "throughput-threads": speedAgainst((r) => r.threads),
    "build-threads": { ...speedAgainst((r) => r.threads), only: (r) => r.op === "build" },
    "hit-rate": { ...speedAgainst((r) => 100 * r.hit_rate), linear: true },
    latency: { x: size, y: (r) => r.ns_per_key, only: (r) => r.access === "dependent" },
    "batch-size": speedAgainst((r) => r.batch),
    "fan-out": { x: (r) => r.fan_out, y: (r) => r.ns_per_key },
    overfill: { x: (r) => r.load, y: (r) => r.fpr, linear: true },
    backends: { x: (r) => r.mkeys_per_s, y: (r) => r.backend },
    "key-shapes": { x: (r) => r.fpr / r.fpr_model, y: (r) => r.keys },
    machines: speedAgainst(size),
    "peers-lookup": { check: checkDuel("lookup") },
    "peers-insert": { check: checkDuel("insert") },
    rivals: { check: checkDuel("lookup") },
    "winner-map": { check: checkCell },
};

/** page.test.js compares what the details say with what pick says. */
function checkEstimate(point) {
    const [, rate, ns] = point.details.match(/ at a rate of (\S+): .* key, ([\d.]+)/);
    return agrees(point.x, valueOf(rate)) && agrees(point.y, 1e3 / Number(ns));
}

function checkRatio(axis, isYardstick) {
    const alike = [
        "op",
        "access",
        "keys",
        "size_bytes",
        "capacity",
        "hit_rate",
        "batch",
        "backend",
    ];
    return (point, records) =>
        recordsLike(records, point.details.split(" ns. ")[1]).some((ours) =>
            records.some(
                (r) =>
                    isYardstick(r, ours) &&
                    alike.every((name) => r[name] === ours[name]) &&
                    agrees(point[axis], r.ns_per_key / ours.ns_per_key),
            ),
        );
}

function checkDuel(op) {
    return (point, records) => {
        const [ours, theirs] = point.details
            .split(/ (?:Ours|Theirs): /)
            .slice(1)
            .map((side) => recordsLike(records, side).find((r) => r.op === op));
        const ratios = ours.samples_ns
            .slice(0, theirs.samples_ns.length)
            .map((ns, i) => theirs.samples_ns[i] / ns);
        ratios.sort((a, b) => a - b);
        const median = (ratios[(ratios.length - 1) >> 1] + ratios[ratios.length >> 1]) / 2;
        return (
            ours.capacity === theirs.capacity &&
            agrees(point.x, ours.size_bytes) &&
            agrees(point.y, median)
        );
    };
}

/** No filter pays for a miss that costs less than any probe, and some filter for a dear one. */
function checkCell(point, records) {
    const [, keys, miss, winner] = point.details.match(/^(\S+) keys, (.*) a miss: (no filter|\S+)/);
    const fastest = Math.min(...records.map((r) => r.ns_per_key * r.threads));
    const sensible =
        winner === "no filter"
            ? point.y.low < 1e4
            : point.y.high > fastest && records.some((r) => r.layout === winner);
    return sensible && agrees(point.x, valueOf(keys)) && agrees(point.y, valueOf(miss));
}

/** In the page: the ticks, gnuplot's markers, and the marks that carry the details. */
function survey(figure) {
    const svg = figure.querySelector(".plot svg");
    const { width, height } = svg.viewBox.baseVal;
    const at = (element) => {
        const { e, f } = element.transform.baseVal.consolidate().matrix;
        return { x: e, y: f };
    };
    const ticks = (anchor) =>
        [...svg.querySelectorAll(`g[text-anchor=${anchor}]`)]
            .map((label) => ({ text: label.textContent.trim(), ...at(label) }))
            .filter(({ text }) => !/^L\d$/.test(text));
    return {
        name: figure.dataset.name,
        xTicks: ticks("middle"),
        // A label's baseline is a third of gnuplot's font below its tick.
        yTicks: ticks("end").map((tick) => ({ ...tick, y: tick.y - 5.5 })),
        markers: [...svg.querySelectorAll("use")].map((use) => ({
            series: use.closest("[data-series]").dataset.series,
            colour: use.getAttribute("color"),
            ...at(use),
        })),
        marks: [...figure.querySelectorAll(".plot i")].map((mark) => ({
            series: mark.dataset.series,
            details: mark.title,
            x: (parseFloat(mark.style.left) * width) / 100,
            y: (parseFloat(mark.style.top) * height) / 100,
        })),
        looks: [...figure.querySelectorAll(".legend label")].map((entry) => [
            entry.textContent,
            entry.querySelector("svg").getAttribute("color") +
                entry.querySelector("use").getAttribute("href"),
        ]),
        legend: [...figure.querySelectorAll(".legend span")].map((entry) => entry.textContent),
    };
}

/** Ticks and markers are at whole pixels, so a reading is the span of what it could be. */
function readAxis(ticks, along, pixel, linear) {
    const [first, last] = [ticks[0], ticks.at(-1)];
    const [low, high] = [valueOf(first.text), valueOf(last.text)];
    if (ticks.some(({ text }) => Number.isNaN(valueOf(text)))) {
        return ticks.reduce((a, b) =>
            Math.abs(a[along] - pixel) < Math.abs(b[along] - pixel) ? a : b,
        ).text;
    }
    const ends = [pixel - 2, pixel + 2].map((place) => {
        const share = (place - first[along]) / (last[along] - first[along]);
        return linear ? low + share * (high - low) : low * (high / low) ** share;
    });
    return { low: Math.min(...ends), high: Math.max(...ends) };
}

function agrees(read, exact) {
    return read === exact || (read.low <= 1.005 * exact && 0.995 * exact <= read.high);
}

function checkFigure(figure, records) {
    const { x, y, linear, only = () => true, check } = FIGURES[figure.name];
    assert.equal(figure.markers.length, figure.marks.length, figure.name);
    assert.ok(
        figure.marks.length > 0 &&
            figure.markers.every(({ colour }) => !/white|255, 255, 255/.test(colour)),
    );
    for (const mark of figure.marks) {
        const marker = figure.markers.find(
            (m) => m.series === mark.series && Math.hypot(m.x - mark.x, m.y - mark.y) < 1.2,
        );
        assert.ok(marker, `${figure.name} has no marker under ${mark.details}`);
        const point = {
            details: mark.details,
            x: readAxis(figure.xTicks, "x", marker.x, linear),
            y: readAxis(figure.yTicks, "y", marker.y, false),
        };
        const right = check
            ? check(point, records)
            : recordsLike(records, mark.details).some(
                  (r) => only(r) && agrees(point.x, x(r)) && agrees(point.y, y(r)),
              );
        assert.ok(right, `${figure.name} shows ${JSON.stringify(point)}`);
    }
}

/** A file is the page's figure with its title and legend drawn in. */
async function checkFiles(page, folder, figures) {
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".svg"))) {
        const drawn = await page.evaluate(
            (text) => {
                const svg = new DOMParser().parseFromString(text, "image/svg+xml");
                return {
                    valid: !svg.querySelector("parsererror"),
                    titles: svg.querySelectorAll("title").length,
                    markers: svg.querySelectorAll("use[transform^=translate]").length,
                    texts: [...svg.querySelectorAll("text")].map((words) => words.textContent),
                };
            },
            readFileSync(join(folder, file), "utf8"),
        );
        assert.ok(drawn.valid && drawn.titles === 1 && drawn.markers > 1, file);
        const figure = figures.find(({ name }) => `${name}.svg` === file);
        if (figure) {
            assert.equal(drawn.markers, figure.markers.length + figure.legend.length, file);
            assert.deepEqual(
                figure.legend.filter((entry) => !drawn.texts.includes(entry)),
                [],
                file,
            );
        }
    }
}

/** A series has one look in every figure, and only the forms of one subject share it. */
function checkLooks(figures) {
    const looks = figures.flatMap((figure) => (figure.name === "machines" ? [] : figure.looks));
    const subjectOf = (title) =>
        title.replace(
            /(: .*| \(.*x\)|, (batch|single|dependent|each|none|shared|merge|owner))$/,
            "",
        );
    for (const [title, look] of looks) {
        for (const [other, its] of looks) {
            const neutral = [title, other].includes("no filter");
            assert.ok(
                neutral || (subjectOf(title) === subjectOf(other)) === (look === its),
                `${title} and ${other}`,
            );
        }
    }
}

const seen = new Set();

async function checkReport(...files) {
    const folder = report(...files);
    const page = await open(folder);
    await unfold(page);
    const figures = [];
    for (const element of await page.locator("figure").all()) {
        figures.push(await element.evaluate(survey));
        checkFigure(figures.at(-1), files.flatMap(recordsOf));
        seen.add(figures.at(-1).name);
    }
    checkLooks(figures);
    await checkFiles(page, folder, figures);
    await page.close();
}

test("the figures of the reference run", () => checkReport(REFERENCE));

test("the figures of a smoke run beside the reference", () =>
    checkReport(REFERENCE, bench("smoke.json")));

test("the figures of rivals", () =>
    checkReport(bench("rivals.json", "--layouts", "sectorized,fuse8,cuckoo12", "--threads", "1")));

test("the figures of one key in many filters", () =>
    checkReport(
        bench(
            "many.json",
            "--layouts",
            "sectorized",
            "--ops",
            "lookup",
            "--threads",
            "1",
            "--filters",
            "16",
            "--fan-outs",
            "1,4",
        ),
    ));

test("every figure has been seen", () =>
    assert.deepEqual([...seen].sort(), Object.keys(FIGURES).sort()));
