import { isAbsolute } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agentsAmong } from "../../src/clients/clients.ts";
import { writesInPatch } from "../../src/clients/patch.ts";
import { eventOf } from "../../src/hooks/event.ts";
import { CLIENTS, patchOf, writeFrom } from "./clients.ts";

const eventFrom = (client, payload, fallback) => eventOf(agentsAmong([client])[0], payload, fallback);

const SEEDED = { seed: 63, numRuns: 300 };

const path = fc
  .array(fc.constantFrom("src", "a b", "[id]", "résumé", "日本", "-x", "*** Add File: y", "a.ts"), {
    minLength: 1,
    maxLength: 3,
  })
  .map((parts) => parts.join("/"));
const content = fc.constantFrom("", "text", "*** Delete File: decoy", "*** Move to: decoy", "*** End Patch");
const linesWith = (...signs) =>
  fc.array(
    fc.tuple(fc.constantFrom(...signs), content).map((parts) => parts.join("")),
    { maxLength: 4 },
  );

const kept = (path) => ({ path, isDeletion: false });
const gone = (path) => ({ path, isDeletion: true });

const hunk = fc.oneof(
  fc.tuple(path, linesWith("+")).map(([to, body]) => [[`*** Add File: ${to}`, ...body], [kept(to)]]),
  path.map((from) => [[`*** Delete File: ${from}`], [gone(from)]]),
  fc
    .tuple(path, linesWith("+", "-", " "))
    .map(([to, body]) => [[`*** Update File: ${to}`, "@@", ...body, "*** End of File"], [kept(to)]]),
  fc.tuple(path, path, linesWith("+", "-", " ")).map(([from, to, body]) => [
    [`*** Update File: ${from}`, `*** Move to: ${to}`, "@@", ...body],
    [gone(from), kept(to)],
  ]),
);

test("a patch names exactly its files, whatever they contain, with any line ending and in a here-document", () => {
  const property = fc.property(
    fc.array(hunk, { maxLength: 6 }),
    fc.constantFrom("\n", "\r\n", " \n"),
    fc.boolean(),
    (hunks, ending, isWrapped) => {
      const patch = patchOf(...hunks.flatMap(([lines]) => lines));
      const text = (isWrapped ? `<<'EOF'\n${patch}EOF\n` : patch).replaceAll("\n", ending);
      expect(writesInPatch(text)).toMatchObject(hunks.flatMap(([, writes]) => writes));
    },
  );
  fc.assert(property, SEEDED);
});

test("an indented header counts, outside an update", () => {
  expect(writesInPatch(patchOf("  *** Add File: a", "+x", "\t*** Delete File: b"))).toEqual([
    { ...kept("a"), replacements: [{ text: "x\n" }] },
    gone("b"),
  ]);
});

test("every client's write is the same event, whatever other keys come with it", () => {
  const extras = fc.dictionary(
    fc.string().map((key) => `x${key}`),
    fc.jsonValue({ maxDepth: 2 }),
    { maxKeys: 3 },
  );
  const property = fc.property(fc.constantFrom(...CLIENTS), path, extras, (client, file, extra) => {
    const event = eventFrom(client, { ...extra, ...writeFrom(client, { root: "/work" }, file) }, "/elsewhere");
    expect(event).toMatchObject({ moment: "before", directory: "/work", writes: [{ path: `/work/${file}` }] });
  });
  fc.assert(property, SEEDED);
});

test("a payload with any value in any place gives absolute paths or nothing, and never an error", () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const some = (shape) => fc.oneof(fc.record(shape, { requiredKeys: [] }), any);
  const file = fc.oneof(path, any);
  const payload = some({
    hook_event_name: fc.oneof(fc.constantFrom("PreToolUse", "BeforeTool", "SessionStart"), any),
    tool_name: fc.constantFrom(
      "Write",
      "replace",
      "apply_patch",
      "multi_replace_string_in_file",
      "constructor",
      "__proto__",
      7,
    ),
    tool_input: some({
      file_path: file,
      command: any,
      input: any,
      replacements: fc.oneof(fc.array(some({ filePath: file })), any),
    }),
    cwd: any,
    session_id: any,
    workspace_roots: any,
  });
  const property = fc.property(fc.constantFrom(...CLIENTS), payload, (client, given) => {
    expect((eventFrom(client, given, "/work")?.writes ?? []).filter((write) => !isAbsolute(write.path))).toEqual([]);
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});
