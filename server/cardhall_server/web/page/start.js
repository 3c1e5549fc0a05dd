// The modules have text in their constants, so the language comes before them.

import { loadLanguage } from "./language.js";

// If the translations don't come, the page is in English.
loadLanguage().finally(() => import("./main.js"));
