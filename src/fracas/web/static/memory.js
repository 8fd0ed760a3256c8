// Small things that outlive a reload. If storage is switched off or full, the page only forgets more.

/** @param {"localStorage" | "sessionStorage"} storage */
const memory = (storage) => ({
  /** @type {<T>(key: string, otherwise: T) => T} */
  get(key, otherwise) {
    try {
      return JSON.parse(window[storage].getItem(`fracas ${key}`) ?? "null") ?? otherwise;
    } catch {
      return otherwise;
    }
  },
  /** @type {(key: string, value: unknown) => void} */
  set(key, value) {
    try {
      window[storage].setItem(`fracas ${key}`, JSON.stringify(value));
    } catch {
      // See above.
    }
  },
});

export const lasting = memory("localStorage");
export const thisTab = memory("sessionStorage");
