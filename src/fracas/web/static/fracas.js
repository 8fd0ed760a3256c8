// What cannot wait for the server: keeping typed text through an outage, the dice pad, and doubled taps.
"use strict";

const fracas = (() => {
  const page = document.documentElement;
  const SETTLE = 400; // ms for which the page ignores the second half of a doubled tap

  // Storage may be switched off or full. The page then works on, and only forgets more.
  const memory = (storage) => ({
    get(key, otherwise) {
      try {
        return JSON.parse(window[storage].getItem(`fracas ${key}`)) ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    set(key, value) {
      try {
        window[storage].setItem(`fracas ${key}`, JSON.stringify(value));
      } catch {}
    },
  });
  const lasting = memory("localStorage");
  const thisTab = memory("sessionStorage");

  page.dataset.theme = lasting.get("theme", "");

  function switchTheme() {
    const wasDark = page.dataset.theme
      ? page.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    lasting.set("theme", (page.dataset.theme = wasDark ? "light" : "dark"));
  }

  const valueOf = (field) => (field.type === "checkbox" ? (field.checked ? "on" : "") : field.value);

  // A form's edits stay here until the server has saved them. Those of an earlier page are sent late.
  const unsaved = lasting.get("edits", {});
  for (const edit of Object.values(unsaved)) edit.late = true;
  let unsent = new Set(Object.keys(unsaved));
  let sending;

  function edited(field) {
    const key = field.dataset.field;
    unsaved[key] = { field: JSON.parse(key), value: valueOf(field), stamp: `${Date.now()} ${Math.random()}` };
    lasting.set("edits", { ...lasting.get("edits", {}), [key]: unsaved[key] });
    unsent = new Set(Object.keys(unsaved)); // with any that the server could not save
    clearTimeout(sending);
    sending = setTimeout(send, 150);
  }

  function send() {
    if (!window.socket?.connected) return;
    const edits = [...unsent].map((key) => unsaved[key]).filter(Boolean);
    unsent.clear();
    if (edits.length) emitEvent("edits", edits);
  }

  function saved(stamps) {
    const kept = lasting.get("edits", {});
    for (const edits of [unsaved, kept])
      for (const [key, edit] of Object.entries(edits)) if (stamps.includes(edit.stamp)) delete edits[key];
    lasting.set("edits", kept);
  }

  // Half an answer, such as the first of two dice, outlives a reload.
  function keep(field) {
    const kept = Object.entries({ ...thisTab.get("typed", {}), [field.dataset.keep]: field.value });
    thisTab.set("typed", Object.fromEntries(kept.slice(-20)));
  }

  let focused = null; // the field that had the keyboard, in case its form is rebuilt

  function restore() {
    for (const field of document.querySelectorAll("[data-keep]:not([data-restored])")) {
      field.dataset.restored = "";
      field.value = thisTab.get("typed", {})[field.dataset.keep] ?? field.value;
    }
    for (const field of document.querySelectorAll("[data-field]:not([data-restored])")) {
      field.dataset.restored = "";
      const edit = unsaved[field.dataset.field];
      if (edit) field.type === "checkbox" ? (field.checked = !!edit.value) : (field.value = edit.value);
      if (field.dataset.field === focused && document.activeElement === document.body) {
        field.focus({ preventScroll: true });
        field.setSelectionRange?.(field.value.length, field.value.length);
      }
    }
  }

  let byKeyboard = false;
  let typesDice = false;
  let browsedAt = -Infinity;
  let settling;

  function settle() {
    page.classList.add("settling");
    clearTimeout(settling);
    settling = setTimeout(() => page.classList.remove("settling"), SETTLE);
  }

  function tapFace(button) {
    const form = button.form;
    const field = form.elements.typed;
    const faces = field.value.split(/[\s,;+]+/).filter(Boolean);
    if (faces.length >= +form.dataset.dice || field.value.includes("=")) faces.length = 0;
    button.dataset.face === "back" ? faces.pop() : faces.push(button.dataset.face);
    field.value = faces.join(" ");
    keep(field);
    if (faces.length === +form.dataset.dice) form.requestSubmit();
  }

  function tapMap(map, event) {
    const field = document.querySelector("[data-point]");
    if (!field) return;
    const tapped = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
    const [left, top, zoom, places] = JSON.parse(map.dataset.map);
    field.value = [left + tapped.x / zoom, top - tapped.y / zoom].map((x) => +x.toFixed(places)).join(",");
    field.closest("details").open = true;
    keep(field);
    map.querySelector(".pin").setAttribute("transform", `translate(${tapped.x} ${tapped.y})`);
    if (innerWidth > 860) field.form.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  addEventListener("input", ({ target }) => {
    if (target.dataset.field) edited(target);
    if (target.dataset.keep) keep(target);
  });
  addEventListener("focusin", ({ target }) => (focused = target.dataset?.field));
  addEventListener("pointerdown", () => ((byKeyboard = false), (focused = null)), true);
  addEventListener(
    "keydown",
    (event) => {
      byKeyboard = true;
      if (event.repeat && ["Enter", " "].includes(event.key) && event.target.closest(".moves")) event.preventDefault();
      const isTyping = event.target.matches("textarea, [data-field]") || (event.target.matches("input") && event.target.value);
      if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !isTyping && !event.repeat) {
        const button = document.querySelector(event.shiftKey ? "[data-redo]" : "[data-undo]");
        if (button && !document.querySelector(".dialog")) event.preventDefault(), button.click();
      }
    },
    true,
  );
  addEventListener(
    "click",
    (event) => {
      send(); // so that a button acts on what has just been typed
      const on = (selector) => event.target.closest(selector);
      if (on(".prompt .primary")) typesDice = false;
      if (on("[data-theme-switch]")) switchTheme();
      else if (on("[data-face]")) tapFace(on("[data-face]"));
      else if (on("[data-map]")) tapMap(on("[data-map]"), event);
      else if (on("[data-unfold]")) on(".card").toggleAttribute("data-unfolded");
      else if (on(".moves button") && event.detail) settle();
    },
    true,
  );

  function watchSocket() {
    if (!window.socket) return setTimeout(watchSocket, 20);
    // NiceGUI's own handler reloads after a timeout, which offline would end on the browser's error page.
    socket.off("connect_error");
    socket.on("connect_error", async () => {
      page.dataset.link = "lost";
      if (!socket.active) return location.reload(); // the server is there, but has forgotten this page
      const reply = await fetch("/static/icon.svg", { cache: "no-store" }).catch(() => null);
      if (reply?.status === 401) location.reload();
    });
    const connected = () => {
      page.dataset.link = "up";
      unsent = new Set(Object.keys(unsaved));
      send();
    };
    socket.on("connect", connected);
    socket.on("disconnect", () => (page.dataset.link = "lost"));
    socket.io.reconnectionDelayMax(2000);
    addEventListener("offline", () => socket.io.engine.close());
    if (socket.connected) connected();
    new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
    restore();
  }
  watchSocket();
  // A page that the Back button brings out of the browser's cache has lost its socket.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const soon = (work) => setTimeout(work, 30); // once the new elements are drawn

  return {
    saved,
    valueOf,
    focus: (id) =>
      soon(() => {
        const field = document.getElementById(id)?.querySelector("input, select");
        field?.scrollIntoView({ block: "nearest" });
        // On a phone, focus would throw up the keyboard over what has just been added.
        if (byKeyboard || matchMedia("(hover: hover)").matches) field?.focus(), field?.select?.();
      }),
    showProblem: () =>
      soon(() => document.querySelector(".problem:not(:empty)")?.scrollIntoView({ block: "center" })),
    prompted: () =>
      soon(() => {
        if (!byKeyboard || document.activeElement !== document.body) return;
        const field = typesDice ? document.querySelector(".prompt [data-dice] input") : null;
        (field ?? document.querySelector(".prompt :is(.primary, .usual)"))?.focus({ preventScroll: true });
      }),
    named(event, emit) {
      const button = event.target.closest("[data-name]");
      if (button) emit(button.dataset.name);
    },
    picked(event, emit) {
      const menu = event.target;
      if (event.type === "keydown" && event.key !== "Enter") return void (browsedAt = performance.now());
      // An arrow key changes a closed list at once. The keys of an open list never reach the page.
      if (!menu.value || (event.type === "change" && performance.now() - browsedAt < 100)) return;
      event.preventDefault();
      send();
      emit(menu.value);
      menu.value = "";
    },
    submitted(event, emit) {
      if (!byKeyboard) settle();
      if (event.target.dataset.dice) typesDice = true;
      emit(Object.fromEntries(new FormData(event.target, event.submitter)));
      if (event.target.closest(".prompt")) thisTab.set("typed", {});
    },
  };
})();
