import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../core/text.ts";
import { ago } from "../../core/time.ts";
import type { CheckoutRow, Concern, Picture } from "../../status/picture.ts";
import { Attention, Notice } from "./attention.tsx";
import { CheckoutDetails } from "./checkout.tsx";
import { Details } from "./details.tsx";
import { useKeptFocus } from "./focus.ts";
import { type Chosen, successorOf } from "./kinds.tsx";
import { useLive } from "./live.ts";
import { CheckoutMap } from "./map.tsx";
import { Sequences } from "./sequences.tsx";

function Page() {
  const { update, link } = useLive();
  const { picture, failure, repository = "majordomus" } = update ?? {};
  const urgent = picture?.concerns.filter((concern) => concern.urgent).length;
  useEffect(() => {
    document.title = `${urgent ? `(${urgent}) ` : ""}${repository} · majordomus`;
  }, [urgent, repository]);
  return (
    <>
      <header class="top">
        <img src="/icon.svg" alt="" width="20" height="20" />
        <h1>{repository}</h1>
        <p>{picture && summaryOf(picture)}</p>
        <span class={`link ${link}`} role="status">
          {link}
        </span>
      </header>
      {link === "disconnected" && (
        <p class="banner" role="alert">
          The server is not answering, so this may be out of date. It reconnects once the server is resumed, or{" "}
          <code>majordomus ui --port {location.port}</code> runs again.
        </p>
      )}
      {failure && (
        <div class="banner" role="alert">
          The repository could not be read{picture && ", so this may be out of date"}.<Notice finding={failure} />
        </div>
      )}
      {picture ? (
        <Overview picture={picture} />
      ) : (
        link === "connecting" && <p class="empty loading">Reading every checkout…</p>
      )}
    </>
  );
}

const summaryOf = ({ base, checkouts, peers, fetched_at }: Picture): string =>
  [
    base ? `base ${base}` : "not compared",
    count(checkouts.length, "checkout"),
    ...(peers.length > 0 ? [`${peers.length} elsewhere`] : []),
    ...(fetched_at ? [`fetched ${ago(fetched_at)}`] : []),
  ].join(" · ");

function Overview({ picture }: { picture: Picture }) {
  const [chosen, setChosen] = useState<Chosen | CheckoutRow>();
  const [pointedAt, point] = useState<Concern>();
  // A button that goes while the pointer rests on it is never left.
  const pointed =
    pointedAt &&
    successorOf(
      pointedAt,
      picture.concerns.filter(({ kind }) => kind === pointedAt.kind),
    );
  useEffect(() => point(pointed), [picture]);
  useKeptFocus();
  const dialog = { picture, close: () => setChosen(undefined) };
  return (
    <main>
      <Attention picture={picture} open={setChosen} point={point} />
      <div class="wide" tabIndex={-1}>
        <CheckoutMap picture={picture} open={setChosen} show={setChosen} pointed={pointed} />
        <Sequences picture={picture} open={setChosen} />
      </div>
      {chosen &&
        ("concerns" in chosen ? (
          <Details {...dialog} chosen={chosen} />
        ) : (
          <CheckoutDetails {...dialog} chosen={chosen} open={setChosen} />
        ))}
    </main>
  );
}

render(<Page />, document.body);
