// What differs most between browsers, in Firefox: unpacking the answers, the address, and printing.
// Playwright drives only its own build of Firefox, so Puppeteer drives the system's.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import {
    DESKTOP,
    GOLDEN,
    REFERENCE,
    addressOf,
    blockbloom,
    checkPrintedPoints,
    hasSettled,
    pagesOf,
    report,
    scratch,
} from "./harness.js";

const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: DESKTOP.viewport,
});
const reference = report(REFERENCE);
const faults = [];

after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
});

/** The page's policy lets no script be made from text, as Puppeteer's own waiting does. */
async function settle(page) {
    for (let tries = 0; !(await page.evaluate(hasSettled)); tries++) {
        assert.ok(tries < 300, "the answer did not come");
        await new Promise((resolve) => setTimeout(resolve, 100));
    }
}

async function open(address) {
    const page = await browser.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(address);
    await settle(page);
    return page;
}

const verdictOf = (page) =>
    page.evaluate(() =>
        [...document.querySelectorAll(".verdict li")].map((item) => item.textContent).join(" "),
    );

test("a chosen view survives the contents and a reload", async () => {
    const page = await open(addressOf(reference));
    assert.ok(
        await page.evaluate(
            () =>
                document.querySelector(".explorer .plot").getBoundingClientRect().bottom <
                innerHeight,
        ),
    );
    await page.select("[name=keys]", "10M");
    await page.select("[name=rate]", "0.1%");
    await page.click("nav a[href$=peers]");
    await page.reload();
    await settle(page);
    const advice = blockbloom(
        "pick",
        "--json",
        "--from",
        REFERENCE,
        "--count",
        "10M",
        "--fpr",
        "0.1%",
    );
    assert.equal(await verdictOf(page), JSON.parse(advice).reason);
    assert.ok(await page.evaluate(() => document.querySelector("#peers").open));
});

test("printing is short, and repeats a long table's headings", async () => {
    const path = join(scratch, "firefox.pdf");
    await (await open(addressOf(reference))).pdf({ path, format: "A4" });
    const pages = pagesOf(path);
    assert.ok(pages.length <= 14, `${pages.length} pages`);
    assert.match(pages[0], /0\.01% .* 1%/); // the labels of the curve's axis
    assert.match(pages.join(), /Throughput against size/);

    await (
        await open(`${addressOf(report(GOLDEN))}#points`)
    ).pdf({ path, format: "A5", landscape: true });
    checkPrintedPoints(pagesOf(path));
});
