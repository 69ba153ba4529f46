// The half of the plugin that runs in DSH's page: the pill and its popover. DSH loads it as one classic script.
window.__ModuleLoader__.load({
  id: "dsh-mcptray",
  factory(require) {
    const { createElement: h, useEffect, useId, useRef, useSyncExternalStore } = require("react");

    // The words about servers come from mcptray, in its language. These are needed when it does not answer, too.
    const catalogs = {
      en: {
        title: "MCP servers",
        refresh: "Refresh",
        checking: "Checking…",
        checkedAt: "Checked at",
        stopped: ["mcptray is not running", "Start it as you would any app, or run:"],
        missing: ["mcptray was not found", "If it has moved or was removed, install it, start it, and run this command again:"],
        failed: ["mcptray did not answer", "To see why, run:"],
        offline: ["DeepSeek Harness does not answer", "Start it again."],
      },
      ru: {
        title: "Серверы MCP",
        refresh: "Обновить",
        checking: "Идёт проверка…",
        checkedAt: "Проверено в",
        stopped: ["mcptray не запущен", "Запустите его как обычное приложение или командой:"],
        missing: ["mcptray не найден", "Если он перемещён или удалён, установите и запустите его, затем повторите команду:"],
        failed: ["mcptray не ответил", "Чтобы узнать причину, выполните:"],
        offline: ["DeepSeek Harness не отвечает", "Запустите его снова."],
      },
    };

    const styles = `
      .mcptray-button { display: inline-flex; align-items: center; gap: 6px; flex: none; height: 32px; padding: 0 12px;
        border: 1px solid var(--dsw-alias-border-l2); border-radius: 16px; background: none; color: var(--dsw-alias-label-primary);
        font: 13px/20px var(--dsw-font-family); cursor: pointer; -webkit-app-region: no-drag }
      .mcptray-button:hover { background: var(--dsw-alias-interactive-bg-hover) }
      .mcptray-button[aria-disabled=true] { color: var(--dsw-alias-label-secondary); cursor: progress }
      .mcptray-button:focus-visible, .mcptray-list:focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary);
        outline-offset: -2px }

      .mcptray-dot { flex: none; box-sizing: border-box; width: 10px; height: 10px; border-radius: 50%; forced-color-adjust: none;
        border: 2px solid var(--dsw-alias-label-tertiary) }
      .mcptray-dot[data-state=ok] { border: 0; background: var(--dsw-alias-state-success-primary) }
      .mcptray-dot[data-state=warn] { border: 0; background: var(--dsw-alias-state-warn-primary) }
      .mcptray-dot[data-state=dead] { border: 0; background: var(--dsw-alias-state-error-primary) }

      .mcptray-popover { inset: var(--top) var(--right) auto auto; box-sizing: border-box; margin: 0; padding: 0; overflow: hidden;
        width: min(440px, 100vw - var(--right) - 8px); max-height: calc(100vh - var(--top) - 16px);
        border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; box-shadow: var(--dsw-shadow-lv3);
        background: var(--dsw-alias-bg-layer-2); color: var(--dsw-alias-label-primary); font: 13px/20px var(--dsw-font-family);
        text-align: start; white-space: normal; overflow-wrap: anywhere; user-select: text; -webkit-app-region: no-drag }
      .mcptray-popover:popover-open { display: flex; flex-direction: column }
      .mcptray-popover :is(h2, h3, p, ul) { margin: 0; padding: 0; font: inherit; list-style: none }
      .mcptray-popover :is(h2, h3, b) { font-weight: 600 }
      .mcptray-popover header { display: flex; align-items: center; justify-content: space-between; gap: 12px; padding: 12px 16px }
      .mcptray-popover h3 { margin-top: 8px; padding-top: 12px; border-top: 1px solid var(--dsw-alias-border-l2) }
      .mcptray-popover code { display: block; margin-top: 4px; padding: 4px 8px; border-radius: 6px; user-select: all;
        background: var(--dsw-alias-interactive-bg-hover); font: 12px/18px ui-monospace, Consolas, monospace; white-space: pre-wrap }
      .mcptray-list { overflow-y: auto; padding: 6px 16px 10px; border-top: 1px solid var(--dsw-alias-border-l2) }
      .mcptray-row { display: grid; grid-template-columns: 10px 1fr auto; column-gap: 8px; padding: 6px 0 }
      .mcptray-row > .mcptray-dot { margin-top: 5px }
      .mcptray-row > :is(p, code) { grid-column: 2 / -1 }
      .mcptray-popover .mcptray-minor { color: var(--dsw-alias-label-secondary); font-size: 12px }
      .mcptray-endpoint { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
    `;

    // The latest answer outlives the pill, which DSH mounts anew for each chat.
    /** @type {PillView} */
    let view = { language: navigator.language.slice(0, 2), state: "skipped" };
    let isOpen = false;
    let requests = 0;
    /** @type {number | undefined} */
    let timer;
    /** @type {Set<() => void>} */
    const listeners = new Set();

    /** @param {PillView} next */
    function show(next) {
      if (JSON.stringify(next) === JSON.stringify(view)) return;
      view = next;
      for (const listener of listeners) listener();
    }

    /** Asks for the monitor's latest results, and goes on asking while a pill can be seen. */
    async function load({ refresh = false } = {}) {
      clearTimeout(timer);
      if (document.hidden || listeners.size === 0) return;
      const request = ++requests;
      if (refresh) show({ ...view, refreshing: true });
      /** @type {PillView} */
      const next = await fetch(`/plugin/mcp-status/pill?open=${isOpen}&refresh=${refresh}`, { signal: AbortSignal.timeout(30_000) })
        .then((response) => response.json())
        .catch(() => ({ language: view.language, state: "skipped", absent: "offline" }));
      if (request !== requests) return;
      show(next);
      timer = window.setTimeout(load, isOpen && view.refreshing ? 1000 : 3000);
    }

    /** @param {() => void} listener */
    function subscribe(listener) {
      const reload = () => void load();
      listeners.add(listener);
      document.addEventListener("visibilitychange", reload);
      reload();
      return () => {
        listeners.delete(listener);
        document.removeEventListener("visibilitychange", reload);
      };
    }

    /** @param {string} state */
    const dot = (state) => h("span", { className: "mcptray-dot", "data-state": state });

    /** @param {PillRow[]} rows */
    const list = (rows = []) =>
      h("ul", null, rows.map((row, key) =>
        h("li", { key, className: "mcptray-row" },
          dot(row.state),
          h("b", null, row.name),
          h("span", { className: "mcptray-minor" }, row.facts),
          row.endpoint && h("p", { className: "mcptray-minor mcptray-endpoint", title: row.endpoint }, row.endpoint),
          row.detail && h("p", null, row.detail),
          row.hint && h("p", { className: "mcptray-minor" }, `→ ${row.hint}`),
          row.fix && h("code", null, row.fix))));

    /** @param {typeof catalogs.en} words */
    function contents(words) {
      if (view.absent) {
        const [heading, advice] = words[view.absent];
        return [
          h("header", null, h("h2", null, heading)),
          h("div", { className: "mcptray-list" }, h("p", null, advice), view.command && h("code", null, view.command)),
        ];
      }
      const checked = view.checkedAt && `${words.checkedAt} ${new Date(view.checkedAt).toLocaleTimeString(view.language)}`;
      // A button that is disabled outright would lose the keyboard's focus.
      const button = { type: "button", className: "mcptray-button", "aria-disabled": !!view.refreshing };
      return [
        h("header", null,
          h("div", { role: "status" },
            h("h2", null, view.summary ?? words.title),
            h("p", { className: "mcptray-minor" }, view.refreshing || !checked ? words.checking : checked)),
          h("button", { ...button, onClick: () => view.refreshing || load({ refresh: true }) }, words.refresh)),
        h("div", { className: "mcptray-list", tabIndex: 0, role: "group", "aria-label": words.title },
          list(view.servers),
          view.edt && h("h3", null, view.edt),
          list(view.projects),
          view.orphanPorts && h("p", { className: "mcptray-minor" }, view.orphanPorts)),
      ];
    }

    // The browser's own popover handles Escape, a click outside, the order of Tab and the return of focus.
    function Pill() {
      useSyncExternalStore(subscribe, () => view);
      const id = useId();
      const pill = useRef(/** @type {HTMLButtonElement | null} */ (null));
      const popover = useRef(/** @type {HTMLDivElement | null} */ (null));
      useEffect(() => {
        const mounted = new AbortController();
        const place = () => {
          const { bottom = 0, right = 0 } = pill.current?.getBoundingClientRect() ?? {};
          popover.current?.style.setProperty("--top", `${bottom + 6}px`);
          popover.current?.style.setProperty("--right", `${Math.max(8, Math.min(innerWidth - right, innerWidth - 448))}px`);
        };
        const toggle = (/** @type {Event} */ event) => {
          isOpen = /** @type {ToggleEvent} */ (event).newState === "open";
          place();
          if (isOpen) void load();
        };
        popover.current?.addEventListener("beforetoggle", toggle, { signal: mounted.signal });
        window.addEventListener("resize", () => isOpen && place(), { signal: mounted.signal });
        return () => {
          isOpen = false;
          mounted.abort();
        };
      }, []);

      const lang = view.language === "ru" ? "ru" : "en";
      const words = catalogs[lang];
      const title = `MCP: ${view.absent ? words[view.absent][0] : (view.summary ?? words.checking)}`;
      return h("div", { className: "mcptray", lang },
        h("style", null, styles),
        h("button", { ref: pill, type: "button", className: "mcptray-button", popovertarget: id, title, "aria-label": title },
          dot(view.state), "MCP"),
        h("div", { ref: popover, id, popover: "auto", role: "dialog", className: "mcptray-popover", "aria-label": words.title },
          ...contents(words)));
    }

    const slot = "conversation.session.header.utilities";
    return {
      inject: ["slots"],
      apply(ctx) {
        ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, id: "mcptray" }, Pill));
      },
    };
  },
});
