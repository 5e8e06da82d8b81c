import { byId } from "shared/dom.js";
import { route, startRouting } from "shared/routes.js";
import { indexBy, tables } from "shared/tables.js";
import { startDocket } from "forecast/docket.js";
import { showOutcome } from "forecast/outcome.js";

if (byId("docket-controls")) startDocket(byId("docket-controls"));
route("outcome", indexBy(tables.outcomes, "rollcall_id"), showOutcome, tables.outcomes[0]);
startRouting();
