import { request } from "node:http";
import { onTestFinished } from "vitest";

/** Starts `majordomus ui` until the test ends. */
export function serving(checkout, flags = "") {
  return new Promise((resolve, reject) => {
    const started = (child) => {
      const stop = async () => {
        child.kill("SIGKILL");
        await ended;
      };
      onTestFinished(stop);
      child.stdout.once("data", (text) =>
        resolve({ ...JSON.parse(text).data, stop, signal: (name) => child.kill(name) }),
      );
    };
    const ended = checkout.run(`ui --json ${flags}`, { started }).then(({ output }) => reject(new Error(output)));
  });
}

/** One request, with its path and Host sent as they are written. */
export const ask = ({ port }, path, options = {}) =>
  new Promise((resolve, reject) => {
    const take = async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, text: (await response.toArray()).join("") });
    request({ host: "127.0.0.1", port, path, ...options }, take)
      .on("error", reject)
      .end();
  });

export async function firstPicture({ url }) {
  const { body } = await fetch(`${url}events`);
  let text = "";
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes("\n\n")) break;
  }
  return JSON.parse(/^data: (.*)$/m.exec(text)[1]).picture;
}
