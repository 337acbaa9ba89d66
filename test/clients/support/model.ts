import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { textOf } from "./conversation.ts";
import { protocolAt } from "./protocols.ts";

/** The prompt to give a sub-agent. The model tells its requests from the parent's by this. */
export const ERRAND = "Run the errand of a sub-agent";

const frame = (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;

/** A model on loopback that plays the two conversations. `faults` has whatever their steps threw. */
export async function startModel(agent, subAgent) {
  const faults = [];

  function moveFor(protocol, body) {
    if (!protocol.hasTools(body)) return "done";
    const turns = protocol.turns(body);
    const firstMove = turns.findIndex(protocol.isOwn);
    const prompt = textOf(firstMove < 0 ? turns : turns.slice(0, firstMove));
    return (prompt.includes(ERRAND) ? subAgent : agent).nextMove(protocol, body);
  }

  const server = createServer(async (request, response) => {
    const protocol = request.method === "POST" && protocolAt(request.url.split("?")[0]);
    if (!protocol) return response.writeHead(404).end();
    try {
      const body = await json(request);
      const events = protocol.events(await moveFor(protocol, body), randomBytes(8).toString("hex"), body);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(frame).join(""));
    } catch (error) {
      faults.push(error);
      // Clients would retry a 500.
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, faults, stop: () => server.close().closeAllConnections() };
}
