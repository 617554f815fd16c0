/** Starts the page. */

import { openCorpus } from "./corpus.js";
import { showBanner } from "./frame/banner.js";
import { showFoot } from "./frame/foot.js";
import { startRouting } from "./frame/router.js";
import { fill, landmark } from "./parts/elements.js";
import { guide } from "./parts/layout.js";
import { failureView } from "./views/trouble.js";

async function start() {
  fill(landmark("view"), guide("Opening the report…"));
  const corpus = await openCorpus(document);
  showBanner(corpus.summary);
  showFoot(corpus.summary);
  startRouting(corpus);
}

start().catch((error) => {
  reportError(error);
  fill(landmark("view"), failureView(error).content);
});
