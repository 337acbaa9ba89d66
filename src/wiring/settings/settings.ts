import { isDeepStrictEqual } from "node:util";
import { valueAt } from "../../core/collections.ts";
import { tolerating } from "../../core/problem.ts";
import { UnfitFile } from "../edit.ts";
import { type Format, isTable, nested, type Path, type Table } from "./format.ts";
import { JSONC } from "./json.ts";
import { TOML } from "./toml.ts";
import { YAML } from "./yaml.ts";

const formatOf = (file: string): Format => (file.endsWith(".toml") ? TOML : /\.ya?ml$/.test(file) ? YAML : JSONC);

/** Every value that is no table and no list, with the keys above it, in order. */
function leavesOf(value: unknown, keys = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, keys));
  if (isTable(value) && !(value instanceof Date)) {
    return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${keys}/${key}`));
  }
  return value === null || value === undefined ? [] : [`${keys}=${String(value)}`];
}

/** A settings file being read or edited. Each edit is parsed again, and refused unless it changed its entry alone. */
export class Settings {
  data: Table;
  private readonly format: Format;
  private readonly mark: string;
  private readonly indent: string;
  private body: string;

  /** `indent` is for JSON that shows none of its own. */
  constructor(file: string, text = "", indent = "  ") {
    this.indent = indent;
    this.format = formatOf(file);
    this.mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.body = text.slice(this.mark.length);
    const data = this.format.parse(this.body) ?? {};
    if (!isTable(data)) throw new UnfitFile("holds no settings at its top level", "correct it, then: majordomus wire");
    this.data = data;
  }

  get text(): string {
    return this.mark + this.body;
  }

  at = (...path: Path): unknown => valueAt(this.data, path);

  insert(path: Path, value: unknown): void {
    const edited = this.format.insert(this.body, path, value, this.indent);
    this.accept(path, edited, (data) => differBy(data, this.data, nested(path, value)));
  }

  remove(path: Path): void {
    const edited = this.format.remove(this.body, path);
    this.accept(path, edited, (data) => differBy(this.data, data, nested(path, this.at(...path))));
  }

  private accept(path: Path, edited: string, isRight: (data: Table) => boolean): void {
    const data = tolerating(
      () => (this.format.parse(edited) ?? {}) as Table,
      () => undefined,
    );
    if (!data || !isRight(data)) {
      const place = path.filter((key) => typeof key === "string").join(".");
      const remedy = `edit ${place} by hand: majordomus's docs/wiring.md shows the entry`;
      throw new UnfitFile(`is laid out in a way that gives ${place} no safe place`, remedy);
    }
    [this.body, this.data] = [edited, data];
  }
}

const differBy = (larger: unknown, smaller: unknown, entry: unknown): boolean =>
  isDeepStrictEqual(leavesOf(larger).sort(), [...leavesOf(smaller), ...leavesOf(entry)].sort());
