// Plays on the static site in Firefox, and prints what it saw: `node firefox.js FIREFOX ADDRESS`.
// Playwright cannot drive Debian's Firefox, which lacks a command that it sends to every new page.

import puppeteer from "puppeteer-core";

const [executablePath, address] = process.argv.slice(2);
const timeout = 180_000;
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(timeout);
  const read = async (selector, reader) => (await page.waitForSelector(selector)).evaluate(reader);
  const prompt = (selector = "[data-prompt]") => read(selector, (element) => element.dataset.prompt);
  const press = (selector) => read(selector, (button) => button.click());

  await page.goto(`${address}?lang=en`);
  const odds = await read("#headline:has(.final) .contender.side-0 strong", (figure) => figure.textContent);
  await press(".quick .primary");
  const first = await prompt();
  await press(".prompt .primary, .prompt .usual");
  const second = await prompt(`[data-prompt]:not([data-prompt="${first}"])`);
  await page.reload();
  console.log(JSON.stringify({ odds, second, reloaded: await prompt() }));
} finally {
  await browser.close();
}
