// All that the page does on either host.

import "./controls.js";
import "./armies.js";
import "./play.js";
import "./sharing.js";
import "./tabletop.js";

export { start } from "./page.js";
