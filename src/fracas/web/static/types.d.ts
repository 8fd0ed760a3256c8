// What the script and its host say to each other. site.py is the other end.

interface Call {
  page: string;
  do?: string;
  id?: string;
  values?: Record<string, string>;
  files?: Record<string, string>;
  memo?: unknown;
  watch?: unknown;
}

interface Reply {
  address: string;
  language: string;
  title: string;
  html: string;
  watch: unknown;
  is_new_page: boolean;
  notice: string;
  focus: string;
  refusal?: string;
  conflict?: boolean;
  /** The browser's Back or Forward was used while the call was under way. */
  isOvertaken?: boolean;
  download?: [name: string, base64: string];
}

interface Update {
  parts?: Record<string, string>;
  memo?: unknown;
  failure?: string;
}

interface Host {
  /** The address of the page that the browser's own address stands for, and the reverse. */
  address(): string;
  href(address: string): string;
  /** Each of these three rejects with `Unreachable` if it is worth trying again. */
  answer(call: Call): Promise<Reply>;
  job(call: Call, signal: AbortSignal, take: (update: Update) => void): Promise<void>;
  /** Resolves in the end, with whether somebody else has changed what the page shows. */
  watch?(call: Call, signal: AbortSignal): Promise<boolean>;
}

/** What browser/workers.js asks of a worker. */
type Order =
  | { kind: "start"; runtime: Blob; snapshot?: Blob; isForSnapshot?: boolean }
  | { kind: "import" | "snapshot" }
  | { kind: "open"; isCold: boolean }
  | { kind: "answer" | "work"; call: Call; language: string }
  | { kind: "run"; work: Uint8Array; language: string; lifeline: string };

/** tools/build_site.py writes it at the top of the service worker. */
declare const SITE: { release: string; files: string[] };

interface DocumentEventMap {
  /** Just before the page is brought up to date, and just after. */
  "fracas:showing": CustomEvent;
  "fracas:shown": CustomEvent<{ isAsked: boolean; isNewPlace: boolean }>;
}
