// Bundles the page into build/web, beside the simulator that scripts/web has compiled.
import { build } from "esbuild";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";

const out = "../build/web";
rmSync(out, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/page.ts", "src/worker.ts", "src/page.css"],
  outdir: out,
  bundle: true,
  minify: true,
  target: "es2022",
  metafile: true,
});
cpSync("src/index.html", `${out}/index.html`);
for (const kind of ["js", "wasm"]) cpSync(`../build/wasm/weft-classroom.${kind}`, `${out}/weft-classroom.${kind}`);

// Whoever serves the folder passes these libraries on.
const bundled = Object.keys(metafile.inputs).flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
const debian = ["libcli11-dev", "libeigen3-dev", "libfast-float-dev", "libjs-chart.js", "libxxhash-dev", "nlohmann-json3-dev"];
const sources = `${process.env.WEFT_WEB_TOOLS}/sources`;
const licences = [
  ...[...new Set(bundled)].map((folder) => `${folder}/LICENSE`),
  ...debian.map((name) => `/usr/share/doc/${name}/copyright`),
  ...readdirSync(sources).filter((name) => /^(fmtlib|yaml-cpp)-/.test(name)).map((name) => `${sources}/${name}/debian/copyright`),
  `${process.env.WEFT_WEB_TOOLS}/emscripten/lib/emscripten-4.0.9/LICENSE`,
];
const named = (path) => path.replace(/\/(debian\/)?[^/]+$/, "").replace(/^.*\/(node_modules|doc|sources|lib)\/|^node_modules\//, "");
writeFileSync(`${out}/licences.txt`, licences.map((path) => `==== ${named(path)} ====\n\n${readFileSync(path, "utf8")}`).join("\n"));
