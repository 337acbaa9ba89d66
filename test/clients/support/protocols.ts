// The three wire protocols of the clients. A move is a tool call, `{ name, input }`, or a string that ends the turn.
//   turns      the conversation in a request
//   isOwn      whether the model itself said that turn
//   hasTools   false for a side question, such as one for a title
//   events     the server-sent events that make a move

const isCall = (move) => typeof move !== "string";

const anthropic = {
  path: /\/messages$/,
  turns: (body) => body.messages,
  isOwn: (turn) => turn.role === "assistant",
  hasTools: (body) => body.tools?.length > 0,
  events(move, id, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const block = isCall(move)
      ? { type: "tool_use", id: `toolu_${id}`, name: move.name, input: {} }
      : { type: "text", text: "" };
    const delta = isCall(move)
      ? { type: "input_json_delta", partial_json: JSON.stringify(move.input) }
      : { type: "text_delta", text: move };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: isCall(move) ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

function responseItem(move, id) {
  if (!isCall(move)) return { type: "message", role: "assistant", content: [{ type: "output_text", text: move }] };
  const { input, ...tool } = move;
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: `call_${id}`, ...tool, input }
    : { type: "function_call", call_id: `call_${id}`, ...tool, arguments: JSON.stringify(input) };
}

const responses = {
  path: /\/responses$/,
  turns: (body) => body.input,
  isOwn: (turn) => turn.role === "assistant" || /_call$/.test(turn.type),
  hasTools: (body) => [body, ...body.input].some((part) => part.tools?.length > 0),
  events(move, id) {
    const response = { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item: { id: `item_${id}`, ...responseItem(move, id) } },
      { type: "response.completed", response },
    ];
  },
};

const gemini = {
  path: /:streamGenerateContent$/,
  turns: (body) => body.contents,
  isOwn: (turn) => turn.role === "model",
  hasTools: (body) => body.tools?.some((tool) => tool.functionDeclarations?.length > 0),
  events(move) {
    const part = isCall(move) ? { functionCall: { name: move.name, args: move.input } } : { text: move };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

export const protocolAt = (path) => [anthropic, responses, gemini].find((protocol) => protocol.path.test(path));
