import { useMemo, useState } from "preact/hooks";
import { byText } from "../../core/collections.ts";
import { nameOf, parentOf } from "../../core/paths.ts";
import { count, oneLine } from "../../core/text.ts";
import { span } from "../../core/time.ts";
import { type CheckoutRow, type Concern, doingOf, KINDS, type Picture } from "../../status/picture.ts";
import { filtered } from "./filter.ts";
import { type Cell, gridOf } from "./grid.ts";
import { LOOK, type Open, Sign, toneOf } from "./kinds.tsx";
import { Name } from "./text.tsx";

const MOST_LEVEL_HEADINGS = 5;

const age = (time: string | null) => (time ? span(Date.now() - Date.parse(time)) : "");

const shownFolder = (folder: string) => oneLine(folder) || "top level";

interface MapProps {
  picture: Picture;
  open: Open;
  show(row: CheckoutRow): void;
  pointed: Concern | undefined;
}

export function CheckoutMap({ picture, open, show, pointed }: MapProps) {
  const [filter, setFilter] = useState("");
  const shown = useMemo(() => filtered(picture, filter), [picture, filter]);
  const { columns, cellAt } = useMemo(() => gridOf(shown), [shown]);
  const { peers, concerns } = shown;
  // By name: an order by activity would move the rows under the pointer.
  const isCalm = ({ name }: CheckoutRow) => !concerns.some(({ urgent, holders }) => urgent && holders.includes(name));
  const checkouts = shown.checkouts.toSorted(
    (one, other) => Number(isCalm(one)) - Number(isCalm(other)) || byText(one.name, other.name),
  );
  const cellsOf = (holder: string) =>
    columns.map((column) => (
      <td class="cell" key={column}>
        <Mark cell={cellAt(holder, column)} holder={holder} column={column} open={open} />
      </td>
    ));
  const light = (holder: string) => (pointed?.holders.includes(holder) ? `pointed ${toneOf(pointed)}` : "");
  const rows = checkouts.length + peers.length;
  return (
    <section class="card map">
      <h2>Who is working where</h2>
      <label class="filter">
        {filter && <span aria-live="polite">{`${rows} of ${picture.checkouts.length + picture.peers.length}`}</span>}
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter by name, task or folder"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </label>
      <ul class="legend">
        <li>
          <span class="mark heat-2" /> Files changed
        </li>
        <li>
          <span class="mark announced" /> Announced
        </li>
        {KINDS.filter((kind) => concerns.some((concern) => concern.kind === kind)).map((kind) => (
          <li key={kind}>
            <Sign kind={kind} urgent /> {LOOK[kind].name}
          </li>
        ))}
      </ul>
      <div class="scroller">
        <table class={`${columns.length > MOST_LEVEL_HEADINGS ? "slanted" : ""} ${rows > 10 ? "dense" : ""}`}>
          <thead>
            <tr>
              <th scope="col">Checkout</th>
              <th scope="col" class="figure" title="Commits ahead of the base, and behind it">
                Base
              </th>
              <th scope="col" class="figure" title="Uncommitted files">
                Dirty
              </th>
              <th scope="col" class="figure">
                Active
              </th>
              {columns.map((column) => (
                <th scope="col" class="folder" key={column} title={shownFolder(column)}>
                  <div>
                    <bdi>
                      <small>{parentOf(column) && `${oneLine(parentOf(column))}/`}</small>
                      {shownFolder(nameOf(column))}
                      {columns.some((other) => other.startsWith(`${column}/`)) && <small>/…</small>}
                    </bdi>
                  </div>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {checkouts.map((row) => (
              <tr key={row.path} class={light(row.name)}>
                <th scope="row">
                  <button type="button" class="who" onClick={() => show(row)}>
                    <Who name={row.name} agents={row.agents} doing={doingOf(row)} concerns={concerns} />
                  </button>
                </th>
                <td class="figure">
                  {row.ahead === null ? (
                    "?"
                  ) : (
                    <>
                      {row.ahead > 0 && `↑${row.ahead}`} {!!row.behind && <small>↓{row.behind}</small>}
                    </>
                  )}
                </td>
                <td class="figure">{row.uncommitted === null ? "?" : row.uncommitted || ""}</td>
                <td class="figure">{age(row.active_at)}</td>
                {cellsOf(row.name)}
              </tr>
            ))}
          </tbody>
          {peers.length > 0 && (
            <tbody>
              <tr class="heading">
                <th scope="rowgroup" colSpan={columns.length + 4}>
                  On other machines
                </th>
              </tr>
              {peers.map(({ name, intent, active_at }) => (
                <tr key={name + intent} class={light(name)}>
                  <th scope="row">
                    <div class="who">
                      <Who name={name} agents={[]} doing={intent} concerns={concerns} />
                    </div>
                  </th>
                  <td colSpan={2} />
                  <td class="figure">{age(active_at)}</td>
                  {cellsOf(name)}
                </tr>
              ))}
            </tbody>
          )}
        </table>
      </div>
      {filter && rows === 0 && <p class="empty">No checkout matches.</p>}
      {!filter && columns.length === 0 && (
        <p class="empty">
          Nobody is changing anything yet. Start an agent with <code>git worktree add ../NAME</code>, and its work
          appears here.
        </p>
      )}
    </section>
  );
}

interface WhoProps {
  name: string;
  agents: readonly string[];
  doing: string;
  concerns: readonly Concern[];
}

/** A concern that is about no file has no cell, and is marked here. */
function Who({ name, agents, doing, concerns }: WhoProps) {
  const own = concerns.find(({ files, holders }) => files.length === 0 && holders.includes(name));
  return (
    <>
      <b>
        {own && <Sign {...own} />} <Name>{name}</Name>
      </b>
      <span title={doing}>
        {agents.length > 0 && <em>{agents.join(", ")}</em>} {doing}
      </span>
    </>
  );
}

function Mark({ cell, holder, column, open }: { cell: Cell | undefined; holder: string; column: string; open: Open }) {
  if (!cell) return null;
  const { files, isAnnounced, concerns, path } = cell;
  const [worst] = concerns;
  const facts = [
    worst && LOOK[worst.kind].name,
    files > 0 && `${count(files, "file")} changed`,
    isAnnounced && "announced",
  ];
  const label = `${holder} in ${shownFolder(column)}: ${facts.filter(Boolean).join(", ")}`;
  if (worst) {
    return (
      <button
        type="button"
        class={`mark sign ${toneOf(worst)}`}
        title={label}
        aria-label={label}
        onClick={() => open({ concerns, path, holder })}
      >
        {LOOK[worst.kind].sign}
      </button>
    );
  }
  const heat = files === 0 ? "" : files < 3 ? "heat-1" : files < 10 ? "heat-2" : "heat-3";
  return (
    <span class={`mark ${heat} ${isAnnounced ? "announced" : ""}`} role="img" title={label} aria-label={label}>
      {files > 99 ? "99+" : files || ""}
    </span>
  );
}
