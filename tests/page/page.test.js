// The page as a reader uses it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
    DESKTOP,
    PHONE,
    REFERENCE,
    ROOT,
    bench,
    near,
    open,
    recordsLike,
    recordsOf,
    report,
    rowsOf,
    scratch,
    valueOf,
} from "./harness.js";

const reference = report(REFERENCE);
const records = recordsOf(REFERENCE);

async function choose(page, settings) {
    for (const [name, value] of Object.entries(settings)) {
        await page.locator(`.explorer select[name=${name}]`).selectOption(String(value));
    }
}

const verdictOf = (page) => rowsOf(page.locator(".verdict:not([hidden]) table"));
const readout = (page) => page.locator(".explorer output").textContent();

for (const [device, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    test(`${device}: the curve and its verdict follow the reader's choices`, async () => {
        const page = await open(reference, options);
        const size = Math.max(
            ...records.filter((r) => r.op === "insert" && r.threads === 2).map((r) => r.size_bytes),
        );
        await choose(page, { op: "insert", size_bytes: size, threads: 2, rate: 0.005 });
        const wanted = records.filter(
            (r) => r.op === "insert" && r.size_bytes === size && r.threads === 2,
        );
        const marks = await page
            .locator(".explorer .plot i")
            .evaluateAll((all) => all.map((mark) => mark.title));
        assert.ok(
            marks.length > 1 && marks.every((details) => recordsLike(wanted, details).length > 0),
        );

        const rows = await verdictOf(page);
        assert.match(
            await page.locator(".verdict:not([hidden]) .lead").textContent(),
            new RegExp(`^Use ${rows[0].subject} .* 0.5% `),
        );
        for (const row of rows) {
            assert.ok(
                wanted.some(
                    (r) =>
                        r.layout === row.subject &&
                        r.k === Number(row.k) &&
                        near(valueOf(row["ns a key"]), r.ns_per_key),
                ),
            );
            assert.match(row["bits a key"], /^~/);
        }
        assert.equal(await page.locator(".target").getAttribute("data-label"), "0.5%");

        await choose(page, { access: "dependent" });
        assert.match(
            await page.locator(".explorer [role=status]").textContent(),
            /operation is now lookup/,
        );
    });

    test(`${device}: a point tells its values, and a series hides`, async () => {
        const page = await open(reference, options);
        const mark = page.locator(".explorer .plot i").first();
        await mark.scrollIntoViewIfNeeded();
        const { x, y, width, height } = await mark.boundingBox();
        await (options.hasTouch
            ? page.touchscreen.tap(x + width / 2, y + height / 2)
            : page.mouse.move(x + width / 2, y + height / 2));
        assert.equal(await readout(page), await mark.getAttribute("title"));
        assert.ok(recordsLike(records, await readout(page)).length > 0);

        const box = (name) =>
            page.locator(".explorer").getByRole("checkbox", { name, exact: true });
        const parts = async (name, state = "") => {
            const series = await box(name).getAttribute("value");
            return page.locator(`.explorer .plot [data-series='${series}']${state}`).count();
        };
        await box("classic").uncheck();
        await choose(page, { op: "insert" });
        assert.ok((await parts("classic")) > 0);
        assert.equal(await parts("classic", ":visible"), 0);
        assert.ok((await parts("blocked", ":visible")) > 0);
    });

    test(`${device}: nothing is wider than the screen, and a plot's text can be read`, async () => {
        const page = await open(reference, options);
        assert.equal(
            await page.evaluate(() => document.documentElement.scrollWidth),
            options.viewport.width,
        );
        const faults = await page.locator(".plot text").evaluateAll((texts) =>
            texts
                .filter((text) => {
                    const [box, plot] = [text, text.closest("svg")].map((element) =>
                        element.getBoundingClientRect(),
                    );
                    const pixels =
                        parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
                    return pixels < 11 || box.left < plot.left - 1 || box.right > plot.right + 1;
                })
                .map((text) => text.textContent),
        );
        assert.deepEqual(faults, []);
    });
}

test("the keyboard walks through points and series", async () => {
    const page = await open(reference);
    const titleOf = (series, index) =>
        page.locator(`.explorer i[data-series='${series}']`).nth(index).getAttribute("title");
    await page.locator(".explorer .plot").focus();
    for (const [key, series, index] of [
        ["ArrowRight", 0, 0],
        ["ArrowRight", 0, 1],
        ["ArrowDown", 1, 0],
        ["ArrowUp", 0, 0],
    ]) {
        await page.keyboard.press(key);
        assert.equal(await readout(page), await titleOf(series, index));
    }
});

test("a target rate gives each layout's memory", async () => {
    const page = await open(reference);
    await choose(page, { rate: 0.001 });
    const parquet = (await verdictOf(page)).find((row) => row.subject === "parquet");
    assert.equal(parquet["bits a key"], "~16.9"); // as Parquet's specification says

    const asked = await open(report(REFERENCE, "--fpr", "0.25%"));
    assert.match(await asked.locator("#answer .lead").textContent(), /at a rate of 0.25%/);
    assert.equal(await asked.locator(".target").getAttribute("data-label"), "0.25%");
});

test("the table of points sorts and filters", async () => {
    const page = await open(reference);
    const table = page.locator("#points table");
    await table.scrollIntoViewIfNeeded();
    await table.getByText("M keys/s").click();
    const speeds = records.map((r) => r.mkeys_per_s).sort((a, b) => a - b);
    assert.ok((await rowsOf(table)).every((row, i) => near(valueOf(row["M keys/s"]), speeds[i])));

    await table.locator("[aria-label='Filter by operation']").selectOption("insert");
    await page.locator("#points input").fill("PARQUET single");
    const wanted = records.filter(
        (r) => r.op === "insert" && r.layout === "parquet" && r.access === "single",
    );
    assert.ok(wanted.length > 0);
    assert.equal((await rowsOf(table)).length, wanted.length);
    assert.equal(
        await page.locator("#points [role=status]").textContent(),
        `${wanted.length} of ${records.length} rows`,
    );
});

test("without scripts, the answer, the curve and every point are there", async () => {
    const page = await open(reference, { ...DESKTOP, javaScriptEnabled: false });
    assert.match(await page.locator("#answer .lead").innerText(), /^Use /);
    assert.ok(await page.locator(".explorer .plot svg").isVisible());
    assert.ok(await page.locator(".explorer form").isHidden());
    assert.equal(await page.locator("#points tbody tr").count(), records.length);
});

test("each link of the contents leads somewhere", async () => {
    const page = await open(reference);
    const targets = await page
        .locator("nav a")
        .evaluateAll((links) => links.map((link) => link.hash.slice(1)));
    assert.deepEqual(
        targets,
        await page.locator("section").evaluateAll((all) => all.map((section) => section.id)),
    );
});

test("a dark theme has light text on a dark page, in plots too", async () => {
    const page = await open(reference, { ...DESKTOP, colorScheme: "dark" });
    const red = (selector, property) =>
        page
            .locator(selector)
            .first()
            .evaluate(
                (element, name) => Number(getComputedStyle(element)[name].match(/\d+/)),
                property,
            );
    assert.ok(
        (await red("body", "backgroundColor")) < 50 && (await red(".plot text", "fill")) > 200,
    );
    assert.equal(await page.locator(".plot rect").count(), 0);
});

test("printing shows every row", async () => {
    const file = join(ROOT, "tests/golden/v1-results.json");
    const page = await open(report(file));
    await page.pdf({ path: join(scratch, "page.pdf"), preferCSSPageSize: true });
    const text = execFileSync("pdftotext", ["-layout", join(scratch, "page.pdf"), "-"], {
        encoding: "utf8",
    });
    assert.equal(
        text.match(/ (lookup|insert) +batch +\d+ KiB +\d +avx512/g).length,
        recordsOf(file).length,
    );
});

test("machines stand side by side, and files of one name are told apart", async () => {
    const files = ["a/run.json", "b/run.json"].map((name) => bench(name, "--threads", "1"));
    const page = await open(report(...files));
    assert.deepEqual(await page.locator("#answer h3").allTextContents(), files);
    const [left, right] = await Promise.all(
        (await page.locator(".explorer").all()).map((explorer) => explorer.boundingBox()),
    );
    assert.ok(left.x + left.width <= right.x && left.y < right.y + right.height);
    const [row] = await rowsOf(page.locator("#machines table"));
    for (const file of files) {
        const [, layout, ns] = row[file].match(/^(\w+).*, (\S+) ns/);
        assert.ok(
            recordsOf(file).some((r) => r.layout === layout && near(valueOf(ns), r.ns_per_key)),
        );
    }
});

test("a user's text stays text, however long", async () => {
    const odd = `</script><img src=x>"'&amp;{{style}}<!--QZ1 \`date\` \u00e9\u4e16`.padEnd(80, "w");
    const run = JSON.parse(
        readFileSync(bench("odd.json", "--threads", "1", "--label", odd), "utf8"),
    );
    for (const r of run.benchmarks.filter(({ layout }) => layout === "blocked")) {
        Object.assign(r, {
            subject: odd,
            layout: odd,
            family: odd,
            supplied: odd,
            unstable: odd,
            kind: "plug-in",
        });
    }
    writeFileSync(join(scratch, "odd.json"), JSON.stringify(run));
    const folder = report(join(scratch, "odd.json"), REFERENCE);
    const page = await open(folder, PHONE);
    await page.locator(".explorer select[name=op]").first().selectOption("insert");
    assert.equal(await page.locator("#answer h3").first().textContent(), odd);
    assert.ok((await page.locator(".explorer .legend span").allTextContents()).includes(odd));
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth),
        PHONE.viewport.width,
    );
    const legend = await page.evaluate(
        (text) =>
            [
                ...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("text"),
            ].map((words) => words.textContent),
        readFileSync(join(folder, "machines.svg"), "utf8"),
    );
    assert.ok(legend.includes(`sectorized, ${odd}`));
});
