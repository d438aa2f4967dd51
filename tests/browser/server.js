// Starts `tsugi serve` on a free port of this machine, with a small knowledge base written for the tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const TSUGI = process.env.TSUGI ?? "tsugi";

export const MARKUP = "<img src=x onerror=document.title='run'><script>document.title='run'</script>";

const PAIRS = [
  ["金を借りる", "返す", "sequence", 30, ["友達に金を借りて、翌月に返した。", `${MARKUP}金を借りて返した。`]],
  ["金を借りる", "家を建てる", "purpose", 40, ["父は銀行から金を借りて家を建てた。"]],
  ["財布を落とす", "金を借りる", "cause", 8, ["財布を落としたので、同僚に金を借りた。"]],
  ["家を建てる", "引っ越す", "sequence", 12, ["兄は家を建てて引っ越した。"]],
  ["金を貯める", "旅行する", "purpose", 5, ["姉は金を貯めて旅行した。"]],
];

export async function startServer(...options) {
  const folder = mkdtempDisposableSync(join(tmpdir(), "tsugi-browser-"));
  const [list, kb] = ["pairs.jsonl", "test.tsugi"].map((name) => join(folder.path, name));
  const line = ([first, second, relation, count, support]) =>
    JSON.stringify({ first, second, relation, count, support });
  writeFileSync(list, PAIRS.map(line).join("\n"));
  execFileSync(TSUGI, ["extract", "--pairs", list, "-o", kb], { stdio: "pipe" });
  const server = spawn(TSUGI, ["serve", "--kb", kb, "--port", "0", ...options], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  for await (const url of createInterface(server.stdout)) {
    const stop = async () => {
      server.kill();
      await once(server, "exit");
      folder.remove();
    };
    return { url, stop };
  }
  throw new Error("tsugi serve ended without printing its address");
}
