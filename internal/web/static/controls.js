// Sends the buttons' actions without leaving the page, and copies text.
const toast = document.getElementById("toast");
let toastTimer;

function tell(text) {
  const readingMs = 2000 + 60 * text.length;
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), readingMs);
}

async function act({ name, value }) {
  try {
    const request = { method: "POST", body: new URLSearchParams([[name, value]]), signal: AbortSignal.timeout(10_000) };
    const response = await fetch("/" + location.search, request);
    if (!response.ok) tell(await response.text());
  } catch {
    tell(toast.dataset.silent);
  }
}

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    tell(toast.dataset.copied);
  } catch {
    source.closest("details").open = true;
    getSelection().selectAllChildren(source);
    tell(toast.dataset.byHand);
  }
}

document.getElementById("act").addEventListener("submit", (event) => {
  if (event.submitter.formTarget) return; // a sign-in goes on in a tab of its own
  event.preventDefault();
  act(event.submitter);
});

// The second click of a double click would land on what the first has made of the button, and undo it.
let firstClickActed = false;
document.addEventListener("click", (event) => {
  if (event.detail <= 1) firstClickActed = event.target.matches("[form=act]");
  else if (firstClickActed) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target.closest(".copyable").querySelector("[data-text]"));
});
