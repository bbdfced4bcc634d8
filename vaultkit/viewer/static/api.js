// Asking the server. Addresses are relative, so each carries the token in this page's own.

export async function ask(question, parameters = {}) {
  const response = await fetch(`api/${question}?${new URLSearchParams(parameters)}`).catch(() => {
    throw new Error("The viewer has stopped. Run `vaultkit serve` again.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

/** An `ask` whose answer never comes once a newer one has been asked for, or `cancel` has been called. */
export function latest() {
  let turn = 0;
  const asking = async (...question) => {
    const mine = ++turn;
    const answer = ask(...question);
    await answer.catch(() => {});
    return mine === turn ? answer : new Promise(() => {});
  };
  return Object.assign(asking, { cancel: () => ++turn });
}
