// Finding a state by its name: a field offers the stored names that hold what has been typed.

import { html } from "./dom.js";
import { latest } from "./latest.js";
import { ask } from "./requests.js";

export function suggestIn(input) {
  const list = html("datalist", { id: `${input.name}-names` });
  input.after(list);
  input.setAttribute("list", list.id);
  const suggest = latest(async (signal) => {
    const { positions = [] } = await ask("find", { name: input.value }, signal);
    list.replaceChildren(...positions.map((value) => html("option", { value })));
  });
  input.addEventListener("input", () => suggest());
}
