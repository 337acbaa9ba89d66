import { Fragment } from "preact";
import { count, oneLine } from "../../core/text.ts";
import { ago } from "../../core/time.ts";
import { type CheckoutRow, doingOf, type Picture } from "../../status/picture.ts";
import { Concerns } from "./attention.tsx";
import { Dialog } from "./dialog.tsx";
import type { Open } from "./kinds.tsx";
import { Name } from "./text.tsx";

interface CheckoutProps {
  picture: Picture;
  /** As it was when it was chosen. */
  chosen: CheckoutRow;
  open: Open;
  close(): void;
}

/** All that is known of one checkout, with nothing cut short. */
export function CheckoutDetails({ picture, chosen, open, close }: CheckoutProps) {
  const row = picture.checkouts.find(({ path }) => path === chosen.path);
  const name = (row ?? chosen).name;
  return (
    <Dialog title="Checkout" subject={<Name>{name}</Name>} close={close}>
      {row ? (
        <dl>
          {factsOf(row).map(([term, fact]) => (
            <Fragment key={term}>
              <dt>{term}</dt>
              <dd>
                <Name>{fact}</Name>
              </dd>
            </Fragment>
          ))}
        </dl>
      ) : (
        <p class="notice">It has been removed.</p>
      )}
      <Concerns concerns={picture.concerns.filter(({ holders }) => holders.includes(name))} open={open} />
    </Dialog>
  );
}

function factsOf(row: CheckoutRow): [string, string][] {
  const { path, agents, task, intents, issues, subject, ahead, behind, uncommitted, active_at } = row;
  const facts = {
    Folder: path,
    Agents: agents.join(", "),
    Doing: doingOf(row),
    Scope: [task, ...intents].flatMap((each) => each?.scope ?? []).join(", "),
    Issues: issues.join(", "),
    "Last commit": subject,
    Base: ahead !== null && `${count(ahead, "commit")} ahead, ${behind} behind`,
    Uncommitted: uncommitted !== null && count(uncommitted, "file"),
    Active: active_at && ago(active_at),
  };
  return Object.entries(facts).flatMap(([term, fact]): [string, string][] => (fact ? [[term, oneLine(fact)]] : []));
}
