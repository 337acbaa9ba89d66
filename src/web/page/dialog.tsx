import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface DialogProps {
  title: ComponentChildren;
  subject: ComponentChildren;
  close(): void;
  children: ComponentChildren;
}

/** A modal dialog keeps the focus, and gives it back on Escape. */
export function Dialog({ title, subject, close, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} onClose={close} aria-labelledby="details">
      <header>
        <h2 id="details">{title}</h2>
        <div class="subject">{subject}</div>
        <button type="button" class="close" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      {children}
    </dialog>
  );
}
