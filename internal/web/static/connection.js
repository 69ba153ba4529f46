// Follows mcptray, and says so in the page and in its tab when it cannot.
const SILENCE_MS = 7000; // three missed heartbeats
const RETRY_MS = 2000;
const HIDDEN_POLL_MS = 5000;

const icon = document.querySelector("link[rel=icon]");
let heardAt = new Date();

function showTab(title, iconAddress) {
  document.title = title;
  if (icon.getAttribute("href") !== iconAddress) icon.setAttribute("href", iconAddress);
}

function showBanner(id) {
  for (const banner of document.querySelectorAll(".banner")) banner.hidden = banner.id !== id;
}

function showSummary(summary) {
  if (summary.language !== document.documentElement.lang) location.reload();
  heardAt = new Date();
  showBanner(null);
  showTab(summary.title, summary.icon);
}

function showTrouble(id) {
  const banner = document.getElementById(id);
  if (!banner.hidden) return;
  banner.textContent = banner.dataset.text.replace("{time}", heardAt.toTimeString().slice(0, 5));
  showBanner(id);
  showTab(`⚠ ${banner.dataset.title} · mcptray`, icon.dataset.idle);
}

// Resolves to whether mcptray answers this page. Unlike a stream, a request can tell a refused key from silence.
async function takePulse() {
  try {
    const response = await fetch("/summary" + location.search, { signal: AbortSignal.timeout(SILENCE_MS) });
    if (response.status === 403) {
      showTrouble("restarted");
      return false;
    }
    showSummary(await response.json());
    return true;
  } catch {
    showTrouble("silent");
    return false;
  }
}

// Resolves when the stream breaks or falls silent, or the tab is hidden.
function stream(apply) {
  return new Promise((resolve) => {
    const source = new EventSource("/live" + location.search);
    let watchdog;
    const end = () => {
      source.close();
      clearTimeout(watchdog);
      document.removeEventListener("visibilitychange", end);
      resolve();
    };
    const expectMore = () => {
      heardAt = new Date();
      clearTimeout(watchdog);
      watchdog = setTimeout(() => {
        showTrouble("silent");
        end();
      }, SILENCE_MS);
    };
    source.addEventListener("message", ({ data }) => {
      const update = JSON.parse(data);
      showSummary(update);
      apply(update);
      expectMore();
    });
    source.addEventListener("heartbeat", expectMore);
    source.addEventListener("error", end);
    document.addEventListener("visibilitychange", end);
    expectMore();
  });
}

function pause(milliseconds) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    document.addEventListener("visibilitychange", end);
  });
}

// A hidden tab only keeps its title true. It holds no stream, since a browser allows one site six connections.
export async function follow(apply) {
  for (let answers = true; ; answers = await takePulse()) {
    if (answers && !document.hidden) {
      await stream(apply);
      await takePulse();
    }
    await pause(document.hidden ? HIDDEN_POLL_MS : RETRY_MS);
  }
}
