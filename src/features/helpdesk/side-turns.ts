import { SideTurnRunner } from "../../conversation/run/side-turns.js";

/** The help desk's calls to the model beside its answers. */
export class SideTurns extends SideTurnRunner<"help_translation" | "teaching"> {
  constructor() {
    super(["help_translation", "teaching"]);
  }
}
