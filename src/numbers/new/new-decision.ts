import { posix } from "node:path";
import { requireNote } from "../../core/limits.ts";
import { unpadded } from "../../core/numbered-name.ts";
import { childOf, nameOf, parentOf, shownPath } from "../../core/paths.ts";
import { ifPossible, misuse, refused } from "../../core/problem.ts";
import { ok, report } from "../../core/report.ts";
import { excerpt, oneLine } from "../../core/text.ts";
import { absolutePath, type Repository, requireCheckout } from "../../git/repository.ts";
import type { Clone } from "../../holders/clone.ts";
import { entriesOf, readText } from "../../system/read.ts";
import { readEditable } from "../../system/transaction.ts";
import { createFile, removeAbandonedDraftsIn, replaceFile } from "../../system/write.ts";
import { statusIn } from "../decision-fields.ts";
import { outlineOf } from "../decision-text.ts";
import { isProse, isTemplate, PLACEHOLDER, textFileOf } from "../documents.ts";
import { type OpenSequence, openSequence, type SequenceChoice } from "../folders.ts";
import { reserveNext } from "../reserve.ts";
import type { Sequence } from "../sequence.ts";
import { modelName, padded, survey, surveyFindings } from "../survey.ts";
import { inHouseStyle, type Neighbour } from "./house-style.ts";
import { addToIndex } from "./listing.ts";
import { defaultTemplate, filled, linkTo, slugOf, superseded, withNote } from "./template.ts";

export interface NewDecision extends SequenceChoice {
  title: string;
  supersedes?: string | undefined;
  offline?: boolean | undefined;
}

export async function newDecision(clone: Clone, request: NewDecision) {
  const { repo } = clone;
  requireCheckout(repo);
  const title = oneLine(requireNote("title", request.title));
  const sequence = await openSequence(clone, { ...request, isAdrFolder: true });
  const { dir, kind } = sequence;
  if (kind === "migrations") throw misuse(shownPath(dir), "holds migrations", "generate one with its framework");
  const old = request.supersedes === undefined ? undefined : decisionNumbered(repo, sequence, request.supersedes);
  const result = await survey(clone, { ...request, dir, isAdrFolder: true });

  const model = modelName(result);
  const separator = /^(?: - |[-_]+)/.exec(model?.rest ?? "")?.[0] ?? "-";
  const joint = separator.trim().charAt(0);
  const templatePath = templateIn(repo, sequence);
  // Where each decision is a folder, the name of the text in it.
  const last = sequence.here.findLast(({ isAttachment }) => !isAttachment);
  const inner = last && textFileOf(last) !== last.path ? nameOf(textFileOf(last)) : undefined;
  const extension =
    /\.\w+$/.exec([templatePath, inner, model?.rest].find((name) => name && isProse(name)) ?? "")?.[0] ?? ".md";
  const slug = slugOf(title, joint);
  // A document named like a template would claim no number.
  const ending = separator + (isTemplate(slug) ? `${slug}${joint}choice` : slug) + (inner ? "" : extension);
  const pathAt = (number: string) => childOf(dir, (model?.prefix ?? "") + padded(result, number) + ending);
  const template = templatePath && readText(absolutePath(repo, templatePath));
  const neighbours = template ? [] : neighboursIn(repo, sequence, extension);

  const taken = await reserveNext(result, pathAt);
  const [number, place] = [padded(result, taken.number), pathAt(taken.number)];
  const path = inner
    ? childOf(place, `${/^(index|readme|adr|decision)\./i.exec(inner)?.[1] ?? "README"}${extension}`)
    : place;
  const way = (from: string, to: string) => posix.relative(`/${parentOf(from)}`, `/${to}`);
  const draft = { number, title, date: today() };
  const fresh = inHouseStyle(neighbours, draft, extension) ?? filled(template || defaultTemplate(extension), draft);
  const text = old ? withNote(fresh, `Supersedes ${linkTo(way(path, old.file), `ADR ${old.written}`)}`) : fresh;
  // A run that was killed had another number, so no later write would come across its draft.
  removeAbandonedDraftsIn(absolutePath(repo, dir));
  if (!createFile(absolutePath(repo, path), text)) {
    throw refused("adr", path, "appeared while it was being numbered", "run this again");
  }
  if (old)
    replaceFile(absolutePath(repo, old.file), superseded(old.text, linkTo(way(old.file, path), `ADR ${number}`)));
  const entry = {
    ...draft,
    stem: inner ? nameOf(place) : nameOf(path).slice(0, -extension.length),
    status: statusIn(outlineOf(text)) ?? "proposed",
  };
  const { index, findings } = await addToIndex(result, entry, old?.path);
  const message = [
    `written${taken.isReserved ? `, and ${number} is reserved` : ""}`,
    ...(index ? [`${index} lists it`] : []),
    ...(old ? [`${old.path} now links to it`] : []),
  ].join("; ");
  const data = {
    number,
    path,
    title,
    reserved: taken.isReserved,
    supersedes: old?.path ?? null,
    index: index ?? null,
    base: clone.baseIfAny?.name ?? null,
  };
  return report([...surveyFindings(result), ...taken.findings, ...findings, ok("adr", path, message)], data);
}

const NEIGHBOURS = 5;

/** The newest first. One that cannot be read shows no style. */
const neighboursIn = (repo: Repository, { here }: OpenSequence, extension: string): Neighbour[] =>
  here
    .filter((document) => textFileOf(document).endsWith(extension) && document.value !== PLACEHOLDER)
    .slice(-NEIGHBOURS)
    .reverse()
    .map((name) => ({ name, text: ifPossible(() => readText(absolutePath(repo, textFileOf(name)))) ?? "" }));

/** The local date, as YYYY-MM-DD. */
const today = (): string => new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

function decisionNumbered(repo: Repository, sequence: OpenSequence, typed: string) {
  const [document, another] = sequence.here.filter(
    (each) => each.number === unpadded(typed.replace(/^adr[-_ #]*/i, "")) && isProse(textFileOf(each)),
  );
  const subject = `--supersedes ${excerpt(typed)}`;
  if (!document) throw misuse(subject, `is no decision in ${shownPath(sequence.dir)} here`, "majordomus adr list");
  if (another)
    throw misuse(
      subject,
      `is both ${document.path} and ${another.path}`,
      "leave it out, and link the right one by hand",
    );
  const file = absolutePath(repo, textFileOf(document));
  const text = readEditable(file);
  if (text === undefined)
    throw refused(
      "adr",
      document.path,
      "is a link or not UTF-8, so it cannot be edited safely",
      "save it as a UTF-8 file",
    );
  return { ...document, file: textFileOf(document), text };
}

/** Of several, the plainest name: `adr-template.md` before `adr-template-minimal.md`. */
function templateIn(repo: Repository, sequence: Sequence): string | undefined {
  const [path] = [sequence.dir, childOf(sequence.dir, "templates")].flatMap((folder) =>
    entriesOf(absolutePath(repo, folder))
      .filter(({ name }) => isTemplate(name) && isProse(name))
      .map(({ name }) => childOf(folder, name))
      .sort((one, other) => one.length - other.length),
  );
  return path;
}
