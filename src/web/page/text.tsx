import { Fragment } from "preact";
import { oneLine } from "../../core/text.ts";
import { partsOfRemedy } from "../../status/picture.ts";

/** A path or a branch's name. Where it has to wrap, it does so between its words. */
export const Name = ({ children }: { children: string }) => (
  <>
    {oneLine(children)
      .split(/(?<=[/_])/)
      .map((part, index) => (
        <Fragment key={index}>
          {part}
          <wbr />
        </Fragment>
      ))}
  </>
);

/** One click selects a whole command. */
export function Remedy({ children }: { children: string }) {
  return (
    <p class="remedy">
      Next:{" "}
      {partsOfRemedy(children).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <code key={index}>
            <Name>{part}</Name>
          </code>
        ),
      )}
    </p>
  );
}
