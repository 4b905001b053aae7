// The page as a reader uses it.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
    DESKTOP,
    GOLDEN,
    PHONE,
    REFERENCE,
    bench,
    blockbloom,
    checkPrintedPoints,
    choose,
    hasSettled,
    near,
    open,
    pagesOf,
    recordsOf,
    report,
    rowsOf,
    scratch,
    unfold,
    valueOf,
} from "./harness.js";

const reference = report(REFERENCE);
const records = recordsOf(REFERENCE);

const verdictOf = (page) => page.locator(".verdict li").allTextContents();
const readout = (page) => page.locator(".explorer output").textContent();
const choicesOf = (page) =>
    page.locator(".explorer select").evaluateAll((menus) => menus.map((menu) => menu.value));
const pick = (...words) => JSON.parse(blockbloom("pick", "--json", ...words));

test("the first screen has the question, the answer and the curve", async () => {
    const page = await open(reference);
    for (const part of ["form", ".verdict", ".plot", ".legend"]) {
        const { y, height } = await page.locator(`.explorer ${part}`).boundingBox();
        assert.ok(y + height <= DESKTOP.viewport.height, part);
    }
    const unfolded = await page
        .locator("details[open]")
        .evaluateAll((all) => all.map(({ id }) => id));
    assert.deepEqual(unfolded, ["classic"]);
    assert.ok(statSync(join(reference, "index.html")).size < 3e6);
});

for (const [device, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    test(`${device}: the answer and the curve are pick's, for the reader's question`, async () => {
        const page = await open(reference, options);
        for (const [keys, rate, call, ...words] of [
            ["10M", "0.1%", "batch lookup, 2 threads", "--threads", "2"],
            ["100k", "0.001%", "single lookup", "--access", "single"],
        ]) {
            await choose(page, { keys, rate, call });
            const advice = pick("--from", REFERENCE, "--count", keys, "--fpr", rate, ...words);
            assert.equal((await verdictOf(page)).join(" "), advice.reason);

            const best = advice.candidates[0];
            const [row] = await rowsOf(page.locator(".ranking table"));
            assert.ok(
                near(valueOf(row.memory), best.size_bytes) &&
                    near(valueOf(row["ns a key"]), best.ns_per_key),
            );
            const details = `${row.subject} with k = ${row.k} at a rate of ${row.rate}: ${row["bits a key"]} bits a key, ${row["ns a key"]} ns a key`;
            const mark = await page
                .locator(".explorer")
                .getByTitle(details, { exact: true })
                .boundingBox();
            const target = await page.locator(".target").boundingBox();
            assert.ok(row.rate !== rate || Math.abs(mark.x + mark.width / 2 - target.x) < 2);
        }
    });

    test(`${device}: a wide table keeps its rows' names in sight`, async () => {
        const page = await open(reference, options, "#points");
        const scroll = page.locator("#points .scroll");
        assert.ok((await scroll.evaluate((box) => (box.scrollBy(300, 0), box.scrollLeft))) > 0);
        const [name, box] = await Promise.all([
            scroll.locator("td").first().boundingBox(),
            scroll.boundingBox(),
        ]);
        assert.ok(Math.abs(name.x - box.x) < 1);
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

        const box = (name) =>
            page.locator(".explorer").getByRole("checkbox", { name, exact: true });
        const parts = async (name, state = "") => {
            const series = await box(name).getAttribute("value");
            return page.locator(`.explorer .plot [data-series='${series}']${state}`).count();
        };
        await box("classic").uncheck();
        await choose(page, { call: "batch insert" });
        assert.ok((await parts("classic")) > 0);
        assert.equal(await parts("classic", ":visible"), 0);
        assert.ok((await parts("blocked", ":visible")) > 0);
    });

    test(`${device}: nothing is wider than the screen, and a plot's text can be read`, async () => {
        const page = await open(reference, options);
        await unfold(page);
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

test("a rate gives each layout's memory, and the command adds any question", async () => {
    const page = await open(reference);
    await choose(page, { keys: "1M", rate: "0.1%" });
    const parquet = (await rowsOf(page.locator(".ranking table"))).find(
        (row) => row.subject === "parquet",
    );
    assert.equal(parquet["bits a key"], "16.9"); // as Parquet's specification says

    const asked = await open(report(GOLDEN, "--count", "37k", "--fpr", "0.25%"));
    assert.match((await verdictOf(asked))[0], /for 37k keys at a rate of 0.25%/);
    assert.equal(await asked.locator(".target").getAttribute("data-label"), "0.25%");
});

test("no choice changes another, and the menus say what was not measured", async () => {
    const page = await open(report(GOLDEN));
    await choose(page, { keys: "100k", rate: "0.5%", call: "batch insert" });
    const before = [await choicesOf(page), await verdictOf(page)];
    assert.equal(await page.locator("option[value='1G']").textContent(), "1G (not measured)");
    await choose(page, { keys: "1G" });
    assert.match((await verdictOf(page))[0], /^Nothing was measured near 1G keys/);
    await choose(page, { keys: "100k" });
    assert.deepEqual([await choicesOf(page), await verdictOf(page)], before);
});

test("the address keeps the view through the contents, a reload and a link", async () => {
    const page = await open(reference);
    await choose(page, { keys: "10M", rate: "0.1%", call: "single lookup" });
    await page.locator(".explorer").getByRole("checkbox", { name: "classic" }).uncheck();
    const viewOf = async (shown) => [
        await choicesOf(shown),
        await verdictOf(shown),
        await shown.locator(".explorer label:has(input:not(:checked))").allTextContents(),
    ];
    const view = await viewOf(page);
    for (const link of await page.locator("nav a").all()) {
        await link.click();
        const section = new URLSearchParams(new URL(page.url()).hash).get("at");
        assert.ok(await page.locator(`#${section}[open]`).isVisible());
    }
    assert.deepEqual(await viewOf(page), view);
    await page.reload();
    await page.waitForFunction(hasSettled);
    assert.deepEqual(await viewOf(page), view);
    assert.deepEqual(await viewOf(await open(reference, PHONE, new URL(page.url()).hash)), view);

    const foreign = await open(reference, DESKTOP, "#keys=7M");
    assert.match(await foreign.locator(".explorer [role=status]").textContent(), /has no keys 7M/);
});

test("the table of points sorts, and filters by menu, word and quantity", async () => {
    const page = await open(reference, DESKTOP, "#points");
    const table = page.locator("#points table");
    await table.getByText("M keys/s").click();
    const speeds = records.map((r) => r.mkeys_per_s).sort((a, b) => a - b);
    const rows = await rowsOf(table);
    assert.ok(rows.every((row, i) => near(valueOf(row["M keys/s"]), speeds[i], 0.011)));
    assert.ok(
        rows.every((row) => row["ns a key"].endsWith("?") === (row["unstable because"] !== "")),
    );

    const finds = async (words, wanted) => {
        await page.locator("#points input").fill(words);
        const count = records.filter(wanted).length;
        assert.ok(count > 0);
        assert.equal(
            await page.locator("#points [role=status]").textContent(),
            `${count} of ${records.length} rows`,
        );
        assert.equal((await rowsOf(table)).length, count);
    };
    for (const words of ["sectorized 8 MiB 2 threads", "2 threads 8MiB Sectorized"]) {
        await finds(
            words,
            (r) => r.layout === "sectorized" && r.size_bytes === 2 ** 23 && r.threads === 2,
        );
    }
    await page.locator("#points [aria-label='Filter by operation']").selectOption("insert");
    await finds(
        "PARQUET single",
        (r) => r.op === "insert" && r.layout === "parquet" && r.access === "single",
    );
});

test("a lookup and an insert against a peer each have their own colour, and each table its key", async () => {
    const page = await open(reference, DESKTOP, "#peers");
    const tables = page.locator("#peers .table", { hasText: "Our speed-up over" });
    assert.ok((await tables.count()) > 0);
    for (const table of await tables.all()) {
        assert.match(await table.locator(".note").textContent(), /= is a tie; \? is unstable/);
    }
    const cells = await tables
        .locator("td:not(:first-child)")
        .evaluateAll((all) => all.map((cell) => [cell.textContent, cell.className]));
    for (const [text, tone] of cells) {
        assert.equal(
            tone,
            text === "-" || text.includes("=") ? "" : parseFloat(text) < 1 ? "bad" : "good",
            text,
        );
    }
});

test("without scripts, the answer, the curve and every point are there", async () => {
    const page = await open(reference, { ...DESKTOP, javaScriptEnabled: false });
    assert.deepEqual(await verdictOf(page), await verdictOf(await open(reference)));
    assert.ok(await page.locator(".explorer .plot svg").isVisible());
    assert.ok(await page.locator(".explorer form").isHidden());
    assert.equal(await page.locator("#points tbody tr").count(), records.length);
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

test("printing gives the findings and plots, and every point only if they are open", async () => {
    const path = join(scratch, "page.pdf");
    const page = await open(reference);
    await page.pdf({ path, format: "A4" });
    const pages = pagesOf(path);
    assert.ok(pages.length <= 14, `${pages.length} pages`);
    assert.ok(/Use \w+/.test(pages[0]) && /Throughput against size/.test(pages.join()));
    assert.doesNotMatch(pages.join(), /Every measured point/);
    assert.equal(await page.locator("details[open]").count(), 1);

    await (
        await open(report(GOLDEN), DESKTOP, "#points")
    ).pdf({ path, format: "A5", landscape: true });
    checkPrintedPoints(pagesOf(path));
});

test("several machines get one answer, and files of one name are told apart", async () => {
    const files = ["a/run.json", "b/run.json"].map((name) => bench(name, "--threads", "1"));
    const page = await open(report(...files));
    assert.deepEqual(await page.locator("#classic h3").allTextContents(), files);
    assert.match(
        (await verdictOf(page))[1],
        /^(One filter serves every machine|The machines differ)/,
    );
    await choose(page, { keys: "100k" });
    const ask = (...from) =>
        pick("--count", "100k", ...from.flatMap((file) => ["--from", file])).reason;
    assert.equal((await verdictOf(page)).join(" "), ask(...files));
    await choose(page, { machine: files[1] });
    assert.equal((await verdictOf(page)).join(" "), ask(files[1]));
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
    await choose(page, { machine: odd, call: "batch insert" });
    await unfold(page);
    assert.equal(await page.locator("#classic h3").first().textContent(), odd);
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
