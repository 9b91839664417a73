// Takes the manual's picture of the demo, and one at phone size: node e2e/screenshot.js FOLDER
import { join } from "node:path";
import { newPage, startBrowser } from "./support/browser.js";
import { startGateway } from "./support/gateway.js";
import { runJar } from "./support/jar.js";
import { until } from "./support/until.js";

const folder = process.argv[2] ?? ".";
const [gateway, browser] = await Promise.all([startGateway(), startBrowser()]);
const bots = runJar("bots", "--url", gateway.tcpUrl, "--room", "arena", "--count", "3");
const sizes = {
  demo: { viewport: { width: 1280, height: 800 } },
  "demo-phone": { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true },
};
for (const [name, size] of Object.entries(sizes)) {
  const { page } = await newPage(browser, size);
  await page.goto(`${gateway.pageUrl}?room=arena${name === "demo" ? "&bot" : ""}`);
  await until("the game is well under way", async () => Number(await page.textContent("#players .score")) >= 9);
  await page.keyboard.press("Space", { delay: 300 });
  await page.screenshot({ path: join(folder, `${name}.png`) });
  await page.close();
}
await Promise.all([bots.stop(), browser.close(), gateway.kill()]);
