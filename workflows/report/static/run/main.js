// The template leaves out what a run lacks, so a section starts only if its element is there.

import { byId } from "shared/dom.js";
import { startRouting } from "shared/routes.js";
import { startInfluence } from "run/influence.js";
import { startMember } from "run/member.js";
import { startNetwork } from "run/network.js";
import { startPolarisation } from "run/polarisation.js";
import { startRollcall } from "run/rollcall.js";
import { startSpectrum } from "run/spectrum.js";
import { startTopics } from "run/topics.js";
import { startTraining } from "run/training.js";

const SECTIONS = {
  "spectrum-controls": startSpectrum,
  "polarisation-controls": startPolarisation,
  "topics-controls": startTopics,
  "member-profile": startMember,
  "rollcall-profile": startRollcall,
  "network-controls": startNetwork,
  "influence-rankings": startInfluence,
  "history-figure": startTraining,
};

for (const [id, start] of Object.entries(SECTIONS)) if (byId(id)) start(byId(id));
startRouting();
