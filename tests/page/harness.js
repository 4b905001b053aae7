// Makes runs and reports with the command, and opens them as a reader would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const REFERENCE = join(ROOT, "results/reference.json");
export const GOLDEN = join(ROOT, "tests/golden/v1-results.json");
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
export const scratch = mkdtempSync(join(tmpdir(), "blockbloom-page-"));

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const faults = [];

after(async () => {
    await browser.close();
    rmSync(scratch, { recursive: true });
    assert.deepEqual(faults, []);
});

/** Returns what it printed. */
export function blockbloom(...words) {
    return execFileSync(process.env.BLOCKBLOOM, words, {
        cwd: scratch,
        stdio: "pipe",
        encoding: "utf8",
    });
}

/** A run that is over in moments. Returns its file. */
export function bench(name, ...options) {
    const file = join(scratch, name);
    mkdirSync(dirname(file), { recursive: true });
    blockbloom("bench", "--preset", "smoke", "--min-time", "0.1ms", "--out", file, ...options);
    return file;
}

/** Returns the report's folder. */
export function report(...words) {
    const folder = mkdtempSync(join(scratch, "report-"));
    blockbloom("report", ...words, "--out", folder);
    return folder;
}

export function recordsOf(file) {
    return JSON.parse(readFileSync(file, "utf8")).benchmarks;
}

/** Any error in the page, and any request for another file, fails the tests. */
export async function open(folder, options = DESKTOP, hash = "") {
    const page = await browser.newPage(options);
    const address = addressOf(folder);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on(
        "request",
        (request) => request.url().startsWith(address) || faults.push(request.url()),
    );
    await page.goto(address + hash);
    if (options.javaScriptEnabled !== false) {
        await page.waitForFunction(hasSettled);
    }
    return page;
}

export function addressOf(folder) {
    return pathToFileURL(join(folder, "index.html")).href;
}

/** In the page: whether the answer is the one that the menus ask for. */
export function hasSettled() {
    const form = document.querySelector(".explorer form");
    return form.dataset.shown === [...form.elements].map((menu) => menu.value).join("|");
}

export async function choose(page, settings) {
    for (const [name, value] of Object.entries(settings)) {
        await page.locator(`.explorer select[name=${name}]`).selectOption(value);
    }
    await page.waitForFunction(hasSettled);
}

export function unfold(page) {
    return page.locator("details").evaluateAll((all) => all.forEach((part) => (part.open = true)));
}

/** The text of each page of a PDF file. */
export function pagesOf(file) {
    const text = execFileSync("pdftotext", ["-layout", file, "-"], {
        encoding: "utf8",
        maxBuffer: 1e8,
    });
    return text.split("\f").slice(0, -1);
}

/** Checks a print of the golden run with All points open. */
export function checkPrintedPoints(pages) {
    const row = / (lookup|insert) +batch +\d+ KiB +\d +avx512/g;
    const withRows = pages.filter((text) => text.match(row));
    assert.equal(pages.join().match(row).length, recordsOf(GOLDEN).length);
    assert.ok(withRows.length > 1 && withRows.every((text) => /subject .* promised/.test(text)));
}

const UNITS = {
    "": 1,
    x: 1,
    "%": 0.01,
    k: 1e3,
    M: 1e6,
    G: 1e9,
    ns: 1,
    us: 1e3,
    B: 1,
    KiB: 2 ** 10,
    MiB: 2 ** 20,
    GiB: 2 ** 30,
};

/** The value of a text such as "~1.5 MiB" or "<0.1%". */
export function valueOf(text) {
    const [, digits, unit] = text.match(/^[~<]?([\d.]+(?:e[-+]?\d+)?) ?([a-zA-Z%]*)/) ?? [];
    return Number(digits) * UNITS[unit];
}

/** The page shows three significant digits. */
export function near(shown, exact, share = 0.006) {
    return Math.abs(shown - exact) <= share * Math.abs(exact);
}

/** The rows that are shown, as objects with a member for each heading. */
export function rowsOf(table) {
    return table.evaluate((element) => {
        const names = [...element.rows[0].cells].map((cell) => cell.textContent.trim());
        return [...element.tBodies[0].rows]
            .filter((row) => !row.hidden)
            .map((row) =>
                Object.fromEntries(
                    [...row.cells].map((cell, i) => [names[i], cell.textContent.trim()]),
                ),
            );
    });
}

/** The records that agree with everything that a point's details say. */
export function recordsLike(records, details) {
    const [, subject, k, bits, size, rate, ns, low, high, speed] = details.match(
        /(\S+?)(?:, k = (\d+))?, (\S+) bits a key, ([^:]+):(?: rate (\S+) \S+)? (\S+) ns a key \((\S+)-(\S+)\), (\S+) million/,
    );
    return records.filter(
        (r) =>
            r.subject === subject &&
            r.k === Number(k ?? 0) &&
            (rate ? near(valueOf(rate), r.fpr) : !r.fpr) &&
            [
                [bits, r.bits_per_key],
                [size, r.size_bytes],
                [ns, r.ns_per_key],
                [low, r.ns_low],
                [high, r.ns_high],
                [speed, r.mkeys_per_s],
            ].every(([shown, exact]) => near(valueOf(shown), exact)),
    );
}
